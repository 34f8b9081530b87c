#pragma once

#include "core/analysis/redis_footprint.h"
#include "core/tune/recommendation.h"

// Tuning results with their Redis footprint.
namespace sluice::tune {

struct PolicyEvaluation {
    PolicyImpact impact;
    analysis::RedisFootprint footprint;
    Micros peakWindow = second;
    double offeredPeak = 0;
};

PolicyEvaluation evaluateWithFootprint(const PolicyEvaluator& evaluator, const Policy& policy);

/// The best policy of one algorithm.
struct AlgorithmResult {
    AlgorithmTemplate algorithmTemplate;
    Recommendation recommendation;
    PolicyScore score;
    analysis::RedisFootprint footprint;
};

/// Tunes each AlgorithmTemplate in turn, and passes each result to `onResult`.
void compareAlgorithms(const TuningDataset& dataset, const TuningTargets& targets, const TuningDataset* interpolated,
                       const concurrency::ProgressCallback& progress,
                       const std::function<void(AlgorithmResult)>& onResult);

} // namespace sluice::tune
