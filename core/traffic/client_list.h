#pragma once

#include "core/base/ip_address.h"
#include "core/concurrency/progress.h"
#include "core/traffic/trace.h"

#include <map>

namespace sluice::traffic {

/// A list of clients, such as the exempt ones. An entry is a key name, masked or not, its digest, an address or a
/// network. An address or network also matches a key of several fields that has such an address as one of them.
class ClientList {
public:
    enum class Match : std::uint8_t { None, Network, Name };

    struct Matches {
        std::vector<Match> byKey;
        std::vector<std::string> unmatchedEntries;
    };

    ClientList() = default;
    /// Throws InputError for a malformed network.
    explicit ClientList(std::vector<std::string> entries);

    [[nodiscard]] const std::vector<std::string>& getEntries() const { return m_entries; }
    [[nodiscard]] bool empty() const { return m_entries.empty(); }
    /// May hash every name, so it belongs on a worker.
    [[nodiscard]] Matches match(const KeyNames& names, const concurrency::ProgressCallback& progress = {}) const;
    /// The entries with each digest replaced by its key's name, and each network in its canonical spelling.
    [[nodiscard]] std::vector<std::string> resolveEntries(const KeyNames& names,
                                                          const concurrency::ProgressCallback& progress = {}) const;

    bool operator==(const ClientList& other) const { return m_entries == other.m_entries; }

private:
    /// Calls `handleMatch` with the key, the entry's index and the kind of match.
    void forEachMatch(const KeyNames& names, const concurrency::ProgressCallback& progress,
                      const std::function<void(KeyId, std::size_t, Match)>& handleMatch) const;

    std::vector<std::string> m_entries;
    /// Each entry, and the digest that stands for it.
    std::multimap<std::string, std::size_t, std::less<>> m_indexByAlias;
    std::vector<std::pair<IpNetwork, std::size_t>> m_networks;
    bool m_hasDigests = false;
};

/// Masks an entry that may be a credential: by its shape, or because `keyFields`, joined by '+', include a credential
/// field. It masks regardless of secrets::setSecretsShown().
std::string maskClientEntry(std::string_view entry, std::string_view keyFields);
/// Like maskClientEntry(), unless secrets are shown.
std::string formatClientEntry(std::string_view entry, std::string_view keyFields);

/// Identifies a key in a saved file without revealing its name. It does not depend on whether secrets are shown.
std::string computeKeyDigest(const KeyNames& names, KeyId key);

/// The text of a search box, applied to key names: a substring in any letter case, a network, or a full credential.
class KeyNameFilter {
public:
    explicit KeyNameFilter(std::string_view text);

    [[nodiscard]] bool matches(std::string_view name) const;

private:
    std::vector<std::string> m_substrings;
    std::optional<IpNetwork> m_network;
    std::optional<std::string> m_maskedDigest;
};

} // namespace sluice::traffic
