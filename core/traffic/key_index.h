#pragma once

#include "core/traffic/trace.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

namespace sluice::traffic {

/// Interns key names: assigns each distinct name one id. The strings are stored only in `names`.
class KeyIndex {
public:
    explicit KeyIndex(KeyNames& names)
        : m_names(&names)
        , m_entries(0, Hash{}, Equal{&names})
    {
    }

    KeyId intern(std::string_view name) { return intern(HashedName(name)); }

    /// Appends the id of each of `names` to `ids`. Batching overlaps the cache misses.
    void intern(const KeyNames& names, std::vector<KeyId>& ids)
    {
        constexpr KeyId prefetchDistance = 12;
        for (KeyId index = 0; index < names.size(); ++index) {
            if (index + prefetchDistance < names.size())
                m_entries.prefetch(HashedName(names[index + prefetchDistance]));
            ids.push_back(intern(names[index]));
        }
    }

private:
    /// Stores the hash, so that rehashing reads no names.
    struct Entry {
        KeyId id;
        std::uint32_t hash;
    };
    struct HashedName {
        explicit HashedName(std::string_view text)
            : name(text)
            , hash(static_cast<std::uint32_t>(absl::Hash<std::string_view>{}(text)))
        {
        }
        std::string_view name;
        std::uint32_t hash;
    };
    struct Hash {
        using is_transparent = void;
        std::size_t operator()(const auto& key) const { return absl::Hash<std::uint32_t>{}(key.hash); }
    };
    struct Equal {
        using is_transparent = void;
        const KeyNames* names = nullptr;
        bool operator()(Entry entry, const HashedName& query) const
        {
            return entry.hash == query.hash && (*names)[entry.id] == query.name;
        }
        bool operator()(Entry a, Entry b) const { return a.id == b.id; }
    };

    KeyId intern(const HashedName& query)
    {
        const auto insertEntry = [&](const auto& construct) { construct(Entry{m_names->add(query.name), query.hash}); };
        return m_entries.lazy_emplace(query, insertEntry)->id;
    }

    KeyNames* m_names;
    absl::flat_hash_set<Entry, Hash, Equal> m_entries;
};

} // namespace sluice::traffic
