#include "core/base/text.h"

#include "core/base/ascii.h"
#include "core/base/i18n.h"

#include <algorithm>
#include <numeric>

namespace sluice {
namespace {

constinit DisplayFilter displayFilter = nullptr;

bool isNonPrintable(char32_t codePoint)
{
    return codePoint < 0x20 || (codePoint >= 0x7F && codePoint <= 0x9F) || codePoint == 0x61C
        || (codePoint >= 0x200B && codePoint <= 0x200F) || (codePoint >= 0x2028 && codePoint <= 0x202E)
        || (codePoint >= 0x2060 && codePoint <= 0x2069) || codePoint == 0xFEFF;
}

/// The byte length of the first character, or 0 if it is malformed or not printable.
std::size_t getPrintableLength(std::string_view bytes)
{
    const auto leadByte = static_cast<unsigned char>(bytes.front());
    if (leadByte < 0x80)
        return isNonPrintable(leadByte) ? 0 : 1;
    const std::size_t length = leadByte >= 0xF0 ? 4 : leadByte >= 0xE0 ? 3 : 2;
    if (leadByte < 0xC2 || leadByte > 0xF4 || bytes.size() < length)
        return 0;
    char32_t codePoint = leadByte & (0x7FU >> length);
    for (const char byte : bytes.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80)
            return 0;
        codePoint = (codePoint << 6) | static_cast<char32_t>(byte & 0x3F);
    }
    const bool overlong = codePoint < (length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80);
    const bool invalid = overlong || codePoint > 0x10FFFF || (codePoint >= 0xD800 && codePoint <= 0xDFFF);
    return invalid || isNonPrintable(codePoint) ? 0 : length;
}

std::size_t computeEditDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t substitutionCost = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({substitutionCost, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string translateAndSubstitute(std::string_view pattern, std::initializer_list<std::string_view> arguments)
{
    return substituteArguments(translatePattern(pattern), arguments);
}

std::string escapeBytes(std::string_view bytes)
{
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string text;
    while (!bytes.empty()) {
        const std::size_t length = getPrintableLength(bytes);
        const auto byte = static_cast<unsigned char>(bytes.front());
        if (length == 0)
            text += {'\\', 'x', digits[byte >> 4U], digits[byte & 15U]};
        text += bytes.substr(0, length);
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

bool setDisplayFilter(DisplayFilter filter) noexcept
{
    displayFilter = filter;
    return true;
}

std::string sanitizeText(std::string_view bytes, std::size_t maxLength)
{
    // Masking comes first, because a truncated credential may no longer be recognised.
    const auto filtered = displayFilter != nullptr ? displayFilter(bytes) : std::nullopt;
    const std::string_view text = filtered ? *filtered : bytes;
    return escapeBytes(text.substr(0, maxLength)) + (text.size() > maxLength ? "…" : "");
}

std::string quoteText(std::string_view bytes)
{
    return "'" + sanitizeText(bytes, 80) + "'";
}

std::string toLowerCase(std::string_view text)
{
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), toLower);
    return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator)
{
    std::string text;
    for (const std::string& part : parts)
        text.append(&part == parts.data() ? "" : separator).append(part);
    return text;
}

std::string findClosestMatch(std::string_view input, std::span<const std::string> candidates)
{
    std::string closest;
    std::size_t minDistance = (input.size() < 3 ? 1 : 2) + 1;
    for (const std::string& candidate : candidates) {
        const bool isPrefix = input.size() >= 3 && candidate.starts_with(input);
        const std::size_t distance = isPrefix ? 2 : computeEditDistance(input, candidate);
        if (distance < minDistance) {
            minDistance = distance;
            closest = candidate;
        }
    }
    return closest;
}

std::string formatSuggestion(std::string_view input, std::span<const std::string> candidates)
{
    if (const std::string closest = findClosestMatch(input, candidates); !closest.empty())
        return formatMessage("Did you mean %1?", quoteText(closest));
    // The candidates may be a file's column names, whose count and length are unbounded.
    return formatMessage("Choose from: %1.", sanitizeText(join(candidates, ", "), 1000));
}

} // namespace sluice
