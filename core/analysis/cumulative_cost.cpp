#include "core/analysis/cumulative_cost.h"

#include "core/traffic/trace.h"

#include <numeric>

namespace sluice::analysis {

namespace {

template <class CostGetter>
CumulativeCost::PeakInterval findPeakByCost(std::span<const Micros> times, Micros duration, CostGetter getCost)
{
    CumulativeCost::PeakInterval peak;
    double cost = 0;
    for (std::size_t first = 0, last = 0; last < times.size(); ++last) {
        for (; times[first] <= times[last] - duration; ++first)
            cost -= getCost(first);
        cost += getCost(last);
        if (cost > peak.cost || last == 0)
            peak = {cost, times[first]};
    }
    return peak;
}

/// findPeakByCost() for unit costs, with no inner loop: `width` never decreases, so its final value is the maximum.
CumulativeCost::PeakInterval findPeakByCount(std::span<const Micros> times, Micros duration)
{
    CumulativeCost::PeakInterval peak;
    for (std::size_t width = 0, last = 0; last < times.size(); ++last) {
        if (const Micros from = times[last - width]; from > times[last] - duration)
            peak = {static_cast<double>(++width), from};
    }
    return peak;
}

} // namespace

CumulativeCost::CumulativeCost(traffic::Column<Micros> times, std::span<const Cost> costs)
    : m_times(std::move(times))
{
    std::vector<double> prefixSums(costs.begin(), costs.end());
    if (!std::ranges::is_sorted(m_times)) {
        const std::vector<traffic::EventIndex> order = traffic::sortIndexesByTime(m_times);
        for (std::size_t i = 0; i < prefixSums.size(); ++i)
            prefixSums[i] = static_cast<double>(costs[order[i]]);
        m_times = m_times.gather(order);
    }
    std::partial_sum(prefixSums.begin(), prefixSums.end(), prefixSums.begin());
    m_prefixSums = traffic::Column(std::move(prefixSums));
}

double CumulativeCost::getCostBefore(std::size_t index) const
{
    return m_prefixSums.empty() || index == 0 ? static_cast<double>(index) : m_prefixSums[index - 1];
}

double CumulativeCost::getCostIn(TimeRange timeRange) const
{
    const auto getCostUntil = [this](Micros time) {
        return getCostBefore(static_cast<std::size_t>(std::ranges::lower_bound(m_times, time) - m_times.begin()));
    };
    return getCostUntil(timeRange.to) - getCostUntil(timeRange.from);
}

CumulativeCost::PeakInterval CumulativeCost::findPeak(Micros duration) const
{
    if (m_prefixSums.empty())
        return findPeakByCount(m_times, duration);
    return findPeakByCost(m_times, duration,
                          [this](std::size_t index) { return getCostBefore(index + 1) - getCostBefore(index); });
}

CumulativeCost::PeakInterval findPeakInterval(std::span<const Micros> times, std::span<const Cost> costs,
                                              Micros duration)
{
    if (costs.empty())
        return findPeakByCount(times, duration);
    return findPeakByCost(times, duration, [costs](std::size_t index) { return static_cast<double>(costs[index]); });
}

} // namespace sluice::analysis
