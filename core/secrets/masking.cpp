#include "core/secrets/masking.h"

#include "core/base/text.h"

#include <QCryptographicHash>

#include <algorithm>
#include <atomic>
#include <format>

namespace sluice::secrets {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t digestLength = 16;
constexpr std::size_t maxShownLength = 4;

std::atomic<bool> secretsShown = false;

std::optional<std::string> maskUnlessShown(std::string_view text)
{
    return secretsShown ? std::nullopt : tryMaskText(text);
}

// Installed here, so that no program that can read a credential has to opt in to masking it.
[[maybe_unused]] const bool isFilterInstalled = setDisplayFilter(maskUnlessShown);

} // namespace

void setSecretsShown(bool shown)
{
    secretsShown = shown;
}

bool areSecretsShown()
{
    return secretsShown;
}

std::string computeDigest(std::string_view bytes)
{
    return QCryptographicHash::hash(QByteArrayView(bytes.data(), std::ssize(bytes)), QCryptographicHash::Sha256)
        .left(digestLength / 2)
        .toHex()
        .toStdString();
}

bool isDigest(std::string_view text)
{
    return text.size() == digestLength && text.find_first_not_of("0123456789abcdef") == npos;
}

std::string maskValue(std::string_view value)
{
    const std::string_view secret = removeScheme(value);
    const std::string_view scheme = value.substr(0, value.size() - secret.size());
    if (const auto masked = findMaskedValue(secret);
        secret.empty() || secret == "-" || (masked && masked->whole == secret))
        return std::string(value);
    // At most three eighths of the part after a vendor's prefix is shown, and only characters that need no escaping.
    const std::string_view prefix = findVendorPrefix(secret);
    std::string_view head = prefix.empty() ? secret.substr(0, std::min(maxShownLength, secret.size() / 8)) : prefix;
    head = {head.begin(), std::ranges::find_if_not(head, isWordCharacter)};
    std::string_view tail =
        secret.substr(secret.size() - std::min(maxShownLength, (secret.size() - prefix.size()) / 4));
    while (!std::ranges::all_of(tail, [](char c) { return isWordCharacter(c) || c == '='; }))
        tail.remove_prefix(1);
    return std::format("{}{}...{}~{}", scheme, head, tail, computeDigest(secret));
}

std::optional<std::string> tryMaskText(std::string_view text)
{
    std::string masked;
    std::size_t copiedLength = 0;
    for (std::string_view secret; !(secret = findCredential(text, copiedLength)).empty();) {
        const auto start = static_cast<std::size_t>(secret.data() - text.data());
        masked.append(text.substr(copiedLength, start - copiedLength)).append(maskValue(secret));
        copiedLength = start + secret.size();
    }
    if (copiedLength == 0 || masked == text.substr(0, copiedLength))
        return std::nullopt;
    return masked.append(text.substr(copiedLength));
}

std::string maskText(std::string_view text)
{
    return tryMaskText(text).value_or(std::string(text));
}

std::optional<MaskedValue> findMaskedValue(std::string_view text)
{
    for (std::size_t dots = text.find("..."); dots != npos; dots = text.find("...", dots + 1)) {
        const std::string_view rest = text.substr(dots + 3, maxShownLength + 1 + digestLength);
        const std::size_t tilde = rest.find('~');
        if (tilde > maxShownLength || rest.starts_with('.') || !isDigest(rest.substr(tilde + 1, digestLength)))
            continue;
        std::size_t start = dots;
        while (start > 0 && isWordCharacter(text[start - 1]))
            --start;
        return MaskedValue{text.substr(start, dots + 3 + tilde + 1 + digestLength - start),
                           text.substr(start, dots - start), rest.substr(0, tilde),
                           rest.substr(tilde + 1, digestLength)};
    }
    return std::nullopt;
}

} // namespace sluice::secrets
