#include "core/tune/policy_score.h"

#include <algorithm>
#include <array>

namespace sluice::tune {
namespace {

struct TargetMetric {
    double actual = 0;
    double allowed = 0;

    [[nodiscard]] bool isExceeded() const { return actual > allowed; }
};

/// Rejected requests, limited clients, delay and peak load. Both values are 0 for a target that is not set.
std::array<TargetMetric, 4> getTargetMetrics(const PolicyScore& score, const TuningDataset& dataset,
                                             const TuningTargets& targets)
{
    const auto toDouble = [](std::int64_t number) { return static_cast<double>(number); };
    return {targets.maxRejected ? TargetMetric{toDouble(score.ordinaryRejected),
                                               toDouble(targets.maxRejected->applyTo(dataset.ordinaryRequestCount))}
                                : TargetMetric(),
            targets.maxKeysLimited
                ? TargetMetric{toDouble(score.ordinaryKeysLimited),
                               toDouble(targets.maxKeysLimited->applyTo(dataset.ordinaryClientCount))}
                : TargetMetric(),
            targets.maxDelay
                ? TargetMetric{toDouble(score.maxDelay.value_or(infiniteDuration)), toDouble(*targets.maxDelay)}
                : TargetMetric(),
            targets.maxPeak ? TargetMetric{score.peakLoad.value_or(1e300), getCountPerPeriod(*targets.maxPeak)}
                            : TargetMetric()};
}

} // namespace

void PolicyScore::addClient(ClientClass clientClass, std::int64_t refusals, double refusedCost)
{
    const int limited = refusals > 0 ? 1 : 0;
    rejectedCount += refusals;
    limitedKeyCount += limited;
    if (clientClass == ClientClass::Abuser) {
        refusedAbuseCost += refusedCost;
    } else {
        ordinaryRejected += refusals;
        ordinaryKeysLimited += limited;
    }
}

bool meetsRejectionTargets(const PolicyScore& score, const TuningDataset& dataset, const TuningTargets& targets)
{
    const auto metrics = getTargetMetrics(score, dataset, targets);
    return !metrics[0].isExceeded() && !metrics[1].isExceeded();
}

bool meetsTargets(const PolicyScore& score, const TuningDataset& dataset, const TuningTargets& targets)
{
    return std::ranges::none_of(getTargetMetrics(score, dataset, targets), &TargetMetric::isExceeded);
}

double computeViolationRatio(const PolicyScore& score, const TuningDataset& dataset, const TuningTargets& targets)
{
    double worst = 0;
    for (const TargetMetric& metric : getTargetMetrics(score, dataset, targets))
        worst = std::max(worst, (metric.actual + 1) / (metric.allowed + 1));
    return worst;
}

std::vector<Reason> findViolations(const PolicyScore& score, const TuningDataset& dataset, const TuningTargets& targets)
{
    const auto [rejected, limited, delay, peak] = getTargetMetrics(score, dataset, targets);
    std::vector<Reason> violations;
    if (targets.maxRejected && rejected.isExceeded())
        violations.push_back({Reason::Kind::TooManyRejected, rejected.actual,
                              static_cast<double>(dataset.ordinaryRequestCount), *targets.maxRejected});
    if (targets.maxKeysLimited && limited.isExceeded())
        violations.push_back({Reason::Kind::TooManyKeysLimited, limited.actual,
                              static_cast<double>(dataset.ordinaryClientCount), *targets.maxKeysLimited});
    if (score.maxDelay && delay.isExceeded())
        violations.push_back({Reason::Kind::DelayTooLong, delay.actual, delay.allowed});
    if (targets.maxPeak && score.peakLoad && peak.isExceeded())
        violations.push_back({Reason::Kind::PeakTooHigh, peak.actual, peak.allowed, {}, targets.maxPeak->period});
    return violations;
}

} // namespace sluice::tune
