#include "core/traffic/raw_key_table.h"

namespace sluice::traffic {

void RawKeyTable::assignIds(std::vector<KeyId>& ids, const std::function<void(std::string_view)>& onNewKey)
{
    constexpr std::size_t prefetchDistance = 12;
    ids.resize(m_pending.size());
    auto nextId = static_cast<KeyId>(m_inlineIds.size() + m_longIds.size());
    KeyId longIndex = 0;
    for (std::size_t index = 0; index < m_pending.size(); ++index) {
        if (index + prefetchDistance < m_pending.size())
            m_inlineIds.prefetch(m_pending[index + prefetchDistance]);
        const InlineKey& key = m_pending[index];
        const bool isLong = key.bytes.back() == longKeyMarker;
        const std::string_view text = isLong
            ? m_pendingLong[longIndex++]
            : std::string_view(key.bytes.data(), static_cast<std::size_t>(key.bytes.back()));
        ids[index] = isLong ? m_longIds.try_emplace(absl::string_view(text.data(), text.size()), nextId).first->second
                            : m_inlineIds.try_emplace(key, nextId).first->second;
        if (ids[index] == nextId) {
            ++nextId;
            onNewKey(text);
        }
    }
    m_pending.clear();
    m_pendingLong.clear();
}

void RawKeyTable::resetIds()
{
    // Unlike clear(), erase() keeps the capacity, which would be needed again.
    m_inlineIds.erase(m_inlineIds.begin(), m_inlineIds.end());
    m_longIds.erase(m_longIds.begin(), m_longIds.end());
}

} // namespace sluice::traffic
