#pragma once

#include "core/limiter/exact_arithmetic.h"

#include <algorithm>
#include <span>
#include <vector>

namespace sluice {

/// Costs at increasing positions (times or slots). Each entry stores the prefix sum before it, so a range sum is one
/// subtraction and a lookup is a binary search. Sums wrap at 2^52, as they do in Lua.
class PrefixSumLog {
public:
    struct Entry {
        std::int64_t position;
        std::int64_t totalBefore;
    };

    /// The entries at `position` and later.
    [[nodiscard]] std::span<const Entry> getEntriesFrom(std::int64_t position) const
    {
        // Exponential search from the front, since few entries expire between charges.
        auto rest = std::span(m_entries).subspan(m_droppedCount);
        std::size_t stride = 1;
        for (; stride <= rest.size() && rest[stride - 1].position < position; stride *= 2)
            rest = rest.subspan(stride);
        const auto searchRange = rest.first(std::min(stride - 1, rest.size()));
        return {std::ranges::lower_bound(searchRange, position, {}, &Entry::position), rest.end()};
    }

    [[nodiscard]] bool empty() const { return m_entries.empty(); }
    [[nodiscard]] std::int64_t getLastPosition() const { return m_entries.back().position; }
    /// The total cost of `entry` and all later entries.
    [[nodiscard]] std::int64_t getSuffixCost(const Entry& entry) const
    {
        return (m_total - entry.totalBefore) & saturatedCount;
    }

    [[nodiscard]] std::int64_t getCostFrom(std::int64_t position) const
    {
        const auto entries = getEntriesFrom(position);
        return entries.empty() ? 0 : getSuffixCost(entries.front());
    }

    /// The last position that must expire for getCostFrom(position), which exceeds `maxCost`, to be at most `maxCost`.
    [[nodiscard]] std::int64_t findLastToExpire(std::int64_t position, std::int64_t maxCost) const
    {
        const auto entries = getEntriesFrom(position);
        return std::prev(
                   std::ranges::partition_point(entries, [&](const Entry& e) { return getSuffixCost(e) > maxCost; }))
            ->position;
    }

    void add(std::int64_t position, std::int64_t cost)
    {
        if (cost > 0 && (empty() || getLastPosition() != position))
            m_entries.push_back({position, m_total});
        m_total = (m_total + cost) & saturatedCount;
    }

    void dropBefore(std::int64_t position)
    {
        m_droppedCount = m_entries.size() - getEntriesFrom(position).size();
        if (m_droppedCount * 2 > m_entries.size()) {
            m_entries.erase(m_entries.begin(), m_entries.begin() + static_cast<std::ptrdiff_t>(m_droppedCount));
            m_droppedCount = 0;
        }
    }

private:
    std::vector<Entry> m_entries;
    std::size_t m_droppedCount = 0;
    std::int64_t m_total = 0;
};

} // namespace sluice
