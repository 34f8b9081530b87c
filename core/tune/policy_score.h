#pragma once

#include "core/tune/reason.h"
#include "core/tune/tuning_dataset.h"

namespace sluice::tune {

/// The metrics of one candidate on the traffic.
struct PolicyScore {
    /// Over all non-exempt clients.
    std::int64_t rejectedCount = 0;
    std::int64_t limitedKeyCount = 0;
    std::int64_t ordinaryRejected = 0;
    std::int64_t ordinaryKeysLimited = 0;
    double refusedAbuseCost = 0;
    /// Set only by a time-ordered replay.
    std::optional<double> peakLoad;
    std::optional<Micros> maxDelay;

    void addClient(ClientClass clientClass, std::int64_t refusals, double refusedCost);
    bool operator==(const PolicyScore&) const = default;
};

/// Checks only maxRejected and maxKeysLimited.
bool meetsRejectionTargets(const PolicyScore& score, const TuningDataset& dataset, const TuningTargets& targets);
/// A target whose metric is unknown is not met.
bool meetsTargets(const PolicyScore& score, const TuningDataset& dataset, const TuningTargets& targets);
/// The largest ratio of a metric to its target.
double computeViolationRatio(const PolicyScore& score, const TuningDataset& dataset, const TuningTargets& targets);
std::vector<Reason> findViolations(const PolicyScore& score, const TuningDataset& dataset,
                                   const TuningTargets& targets);

} // namespace sluice::tune
