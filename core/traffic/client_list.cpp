#include "core/traffic/client_list.h"

#include "core/base/ascii.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <algorithm>

namespace sluice::traffic {
namespace {

/// The digest in a `token` key's name, or an empty view.
std::string_view getTokenDigest(std::string_view name)
{
    constexpr std::string_view prefix = "token-";
    return name.starts_with(prefix) && secrets::isDigest(name.substr(prefix.size())) ? name.substr(prefix.size()) : "";
}

/// Calls `handleAlias` with each text that an entry may use to name `key`.
template <class Handler> void forEachAlias(const KeyNames& names, KeyId key, bool includesDigests, Handler handleAlias)
{
    const auto handleValue = [&](std::string_view value) {
        handleAlias(value);
        if (includesDigests)
            handleAlias(secrets::computeDigest(value));
    };
    const std::string_view name = names.getUnmasked(key);
    handleAlias(names[key]);
    handleValue(name);
    if (const std::string_view secret = secrets::removeScheme(name); secret != name)
        handleValue(secret);
    if (const std::string_view digest = getTokenDigest(name); !digest.empty())
        handleAlias(digest);
}

} // namespace

ClientList::ClientList(std::vector<std::string> entries)
{
    for (std::string& entry : entries) {
        const auto [first, last] = m_indexByAlias.equal_range(entry);
        if (std::any_of(first, last, [&](const auto& alias) { return m_entries[alias.second] == entry; }))
            continue;
        const auto masked = secrets::findMaskedValue(entry);
        const bool isMasked = masked && masked->whole == secrets::removeScheme(entry);
        m_indexByAlias.emplace(entry, m_entries.size());
        m_indexByAlias.emplace(isMasked ? std::string(masked->digest) : secrets::computeDigest(entry),
                               m_entries.size());
        if (const auto network = IpNetwork::parseChecked(entry))
            m_networks.emplace_back(*network, m_entries.size());
        m_hasDigests = m_hasDigests || isMasked || secrets::isDigest(entry);
        m_entries.push_back(std::move(entry));
    }
}

void ClientList::forEachMatch(const KeyNames& names, const concurrency::ProgressCallback& progress,
                              const std::function<void(KeyId, std::size_t, Match)>& handleMatch) const
{
    for (KeyId key = 0; key < names.size() && !empty(); ++key) {
        if (key % 65'536 == 0 && progress && !progress(1))
            throw concurrency::Cancelled();
        forEachAlias(names, key, m_hasDigests, [&](std::string_view spelling) {
            for (auto [alias, last] = m_indexByAlias.equal_range(spelling); alias != last; ++alias)
                handleMatch(key, alias->second, Match::Name);
        });
        if (m_networks.empty())
            continue;
        for (const std::string_view field : splitKeyName(names[key])) {
            const auto address = IpNetwork::parse(field);
            for (const auto& [network, index] : m_networks) {
                if (address && network.contains(*address))
                    handleMatch(key, index, address->contains(network) ? Match::Name : Match::Network);
            }
        }
    }
}

ClientList::Matches ClientList::match(const KeyNames& names, const concurrency::ProgressCallback& progress) const
{
    Matches matches{std::vector(names.size(), Match::None), {}};
    std::vector<bool> isMatched(m_entries.size());
    forEachMatch(names, progress, [&](KeyId key, std::size_t index, Match kind) {
        matches.byKey[key] = std::max(matches.byKey[key], kind);
        isMatched[index] = true;
    });
    for (std::size_t index = 0; index < m_entries.size(); ++index) {
        if (!isMatched[index])
            matches.unmatchedEntries.push_back(m_entries[index]);
    }
    return matches;
}

std::vector<std::string> ClientList::resolveEntries(const KeyNames& names,
                                                    const concurrency::ProgressCallback& progress) const
{
    std::vector<std::string> resolved = m_entries;
    forEachMatch(names, progress, [&](KeyId key, std::size_t index, Match) { resolved[index] = names[key]; });
    for (const auto& [network, index] : m_networks)
        resolved[index] = network.format();
    return resolved;
}

std::string maskClientEntry(std::string_view entry, std::string_view keyFields)
{
    const bool isOpaque = secrets::isDigest(entry) || !getTokenDigest(entry).empty() || secrets::findMaskedValue(entry);
    if (isOpaque || IpNetwork::parse(entry))
        return std::string(entry);
    return std::ranges::any_of(split(keyFields, '+'), secrets::isCredentialField) ? secrets::maskValue(entry)
                                                                                  : secrets::maskText(entry);
}

std::string formatClientEntry(std::string_view entry, std::string_view keyFields)
{
    return secrets::areSecretsShown() ? std::string(entry) : maskClientEntry(entry, keyFields);
}

std::string computeKeyDigest(const KeyNames& names, KeyId key)
{
    return secrets::computeDigest(names.getUnmasked(key));
}

KeyNameFilter::KeyNameFilter(std::string_view text)
    : m_substrings{toLowerCase(text)}
    , m_network(text.contains('/') ? IpNetwork::parse(text) : std::nullopt)
{
    if (const auto masked = secrets::findMaskedValue(text))
        m_maskedDigest = masked->digest;
    // A masked name has the digest of the credential without its scheme; a `token` key has that of the whole field.
    if (const std::string masked = secrets::maskValue(text); masked != text)
        m_substrings.append_range(std::array{masked.substr(masked.rfind('~')), "token-" + secrets::computeDigest(text),
                                             "token-" + secrets::computeDigest("Bearer " + std::string(text))});
}

bool KeyNameFilter::matches(std::string_view name) const
{
    const auto isInName = [name](const std::string& substring) {
        return std::ranges::contains_subrange(name, substring, {}, toLower);
    };
    // Live's rows have the names as stored, and mask them only for display.
    return std::ranges::any_of(m_substrings, isInName) || (m_network && m_network->occursIn(name))
        || (m_maskedDigest && secrets::maskText(name).contains(*m_maskedDigest));
}

} // namespace sluice::traffic
