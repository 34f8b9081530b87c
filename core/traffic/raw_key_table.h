#pragma once

#include "core/traffic/trace.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <bit>
#include <cstring>
#include <functional>

namespace sluice::traffic {

/// Assigns ids to raw key strings, one chunk at a time, so that the cache misses of the lookups overlap.
class RawKeyTable {
public:
    void add(std::string_view text)
    {
        InlineKey& key = m_pending.emplace_back();
        if (text.size() > maxInlineLength) {
            key.bytes.back() = longKeyMarker;
            m_pendingLong.add(text);
            return;
        }
        // Two overlapping fixed-size copies compile without a call to memcpy.
        if (text.size() >= 8) {
            std::memcpy(key.bytes.data(), text.data(), 8);
            std::memcpy(key.bytes.data() + text.size() - 8, text.data() + text.size() - 8, 8);
        } else {
            text.copy(key.bytes.data(), text.size());
        }
        key.bytes.back() = static_cast<char>(text.size());
    }

    /// Sets `ids` to the id of each key added since the last call. A new key gets the next id and is passed to
    /// `onNewKey`.
    void assignIds(std::vector<KeyId>& ids, const std::function<void(std::string_view)>& onNewKey);
    void resetIds();

private:
    /// Long enough for any IPv4 address. Storing the key in the hash table avoids two cache misses.
    static constexpr std::size_t maxInlineLength = 15;
    static constexpr char longKeyMarker = 127;

    /// The text, zero padding, and the length in the last byte.
    struct InlineKey {
        std::array<char, maxInlineLength + 1> bytes{};
        bool operator==(const InlineKey& other) const { return std::memcmp(&bytes, &other.bytes, sizeof bytes) == 0; }
        template <class Hash> friend Hash AbslHashValue(Hash hash, const InlineKey& text) // NOLINT(*-identifier-naming)
        {
            const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(text.bytes);
            return Hash::combine(std::move(hash), low, high);
        }
    };

    std::vector<InlineKey> m_pending;
    KeyNames m_pendingLong;
    absl::flat_hash_map<InlineKey, KeyId> m_inlineIds;
    absl::flat_hash_map<std::string, KeyId> m_longIds;
};

} // namespace sluice::traffic
