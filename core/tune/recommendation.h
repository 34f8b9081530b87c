#pragma once

#include "core/tune/policy_evaluator.h"
#include "core/tune/sweep.h"

namespace sluice::tune {

/// The recommended policy, and the reasons for it.
struct Recommendation {
    Policy policy;
    /// If false, `policy` is the closest candidate.
    bool targetsMet = false;
    std::vector<Reason> reasons;
    /// The cell index, if the policy came from a sweep.
    std::optional<std::size_t> cell;
};

/// Among the cells that meet the targets with headroom, picks the one that allows the least abusive traffic. If
/// `interpolated` is given, prefers a cell that also meets the targets with interpolated timestamps.
Recommendation recommendFromSweep(const Sweep& sweep, const TuningDataset& dataset, const TuningTargets& targets,
                                  const TuningDataset* interpolated = nullptr);
/// Sweeps the default grid and calls recommendFromSweep().
Recommendation recommendPolicy(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate,
                               const TuningTargets& targets, const TuningDataset* interpolated = nullptr,
                               const concurrency::ProgressCallback& progress = {});
/// The smallest size that meets the targets at this rate or window, with no headroom.
Recommendation recommendSize(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate,
                             const SettingValue& rateOrWindow, const TuningTargets& targets,
                             const concurrency::ProgressCallback& progress = {});

/// The result of testing a recommendation on traffic that it was not tuned on.
struct ValidationCheck {
    enum class Kind : std::uint8_t { Holdout, Interpolation };

    Kind kind;
    Policy policy;
    PolicyScore score;
    std::int64_t ordinaryRequestCount = 0;
    std::int64_t ordinaryClientCount = 0;
    std::vector<Reason> violations;

    [[nodiscard]] bool hasPassed() const { return violations.empty(); }
};

/// Calls `recommend` on the first 75% of the requests and evaluates the result on the rest. Returns nullopt if the
/// trace cannot be split.
std::optional<ValidationCheck> validateOnHoldout(const TuningDataset& dataset, const TuningTargets& targets,
                                                 const std::function<Recommendation(const TuningDataset&)>& recommend);
ValidationCheck validateOnInterpolated(const TuningDataset& interpolated, const TuningTargets& targets,
                                       const Policy& policy);

} // namespace sluice::tune
