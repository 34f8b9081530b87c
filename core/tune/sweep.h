#pragma once

#include "core/concurrency/parallel.h"
#include "core/tune/algorithm_template.h"
#include "core/tune/simd_buckets.h"

namespace sluice::tune {

/// A grid, and the score of each cell that has been replayed.
struct Sweep {
    CandidateGrid grid;
    std::vector<std::optional<PolicyScore>> scores = std::vector<std::optional<PolicyScore>>(grid.getCellCount());

    /// For each rate or window, the cell with the smallest size that meets the targets. Larger sizes may still fail.
    [[nodiscard]] std::vector<std::optional<std::size_t>> findFrontier(const TuningDataset& dataset,
                                                                       const TuningTargets& targets) const;
};

/// Called whenever more cells have been scored, by one thread at a time.
using PartialSweepCallback = std::function<void(const Sweep&)>;

/// Scores every cell exactly as a replay would, on all cores. Throws Cancelled.
Sweep runSweep(const TuningDataset& dataset, CandidateGrid grid, const concurrency::ProgressCallback& progress = {},
               const PartialSweepCallback& onPartialSweep = {}, InstructionSet instructionSet = detectInstructionSet());

/// If the targets need them, adds delay and peak load to the cells that meet the rejection targets, and to the other
/// cells if none then meets all targets.
void measureLoad(Sweep& sweep, const TuningDataset& dataset, const TuningTargets& targets,
                 const concurrency::ProgressCallback& progress = {}, const PartialSweepCallback& onPartialSweep = {});

/// Omits clients without requests.
std::vector<KeyId> listNonExemptKeys(const TuningDataset& dataset);
/// Scores `rule` on `activeKeys`, and removes the keys that it never refuses. No larger size refuses those either,
/// since it would make the same decisions.
PolicyScore scoreRuleAndPruneKeys(const TuningDataset& dataset, const RuleParameters& rule,
                                  std::vector<KeyId>& activeKeys, concurrency::ProgressTracker& tracker);

} // namespace sluice::tune
