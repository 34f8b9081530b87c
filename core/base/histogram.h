#pragma once

#include "core/base/units.h"

#include <algorithm>
#include <bit>
#include <map>

namespace sluice {

/// Percentiles of durations in bounded memory. They are overestimated by at most 1%, and never underestimated.
class Histogram {
public:
    struct Summary {
        Micros p50 = 0;
        Micros p90 = 0;
        Micros p99 = 0;
        Micros max = 0;
    };

    void addSample(Micros duration, std::int64_t count = 1)
    {
        const auto value = static_cast<std::uint64_t>(std::max<Micros>(duration, 0));
        const std::uint64_t roundingMask = (std::bit_ceil(value + 1) - 1) >> 8U;
        m_counts[static_cast<Micros>(value | roundingMask)] += count;
        m_total += count;
        m_max = std::max(m_max, duration);
    }

    [[nodiscard]] Summary getSummary() const
    {
        return {computePercentile(50), computePercentile(90), computePercentile(99), m_max};
    }

private:
    [[nodiscard]] Micros computePercentile(std::int64_t percent) const
    {
        std::int64_t cumulative = 0;
        for (const auto& [bound, count] : m_counts) {
            cumulative += count;
            if (cumulative * 100 >= m_total * percent)
                return std::min(bound, m_max);
        }
        return 0;
    }

    std::map<Micros, std::int64_t> m_counts;
    std::int64_t m_total = 0;
    Micros m_max = 0;
};

} // namespace sluice
