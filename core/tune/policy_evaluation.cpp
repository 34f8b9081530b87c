#include "core/tune/policy_evaluation.h"

namespace sluice::tune {

PolicyEvaluation evaluateWithFootprint(const PolicyEvaluator& evaluator, const Policy& policy)
{
    PolicyEvaluation evaluation{
        evaluator.evaluatePolicy(policy), {}, evaluator.getPeakWindow(), evaluator.computeOfferedPeak()};
    evaluation.footprint = analysis::estimateRedisFootprint(evaluation.impact.replay);
    return evaluation;
}

void compareAlgorithms(const TuningDataset& dataset, const TuningTargets& targets, const TuningDataset* interpolated,
                       const concurrency::ProgressCallback& progress,
                       const std::function<void(AlgorithmResult)>& onResult)
{
    const std::vector<AlgorithmTemplate> templates = AlgorithmTemplate::listAll();
    const PolicyEvaluator evaluator(dataset, targets);
    double doneCount = 0;
    for (const AlgorithmTemplate& algorithmTemplate : templates) {
        Recommendation recommendation =
            recommendPolicy(dataset, algorithmTemplate, targets, interpolated, [&](double fraction) {
                return !progress || progress((doneCount + fraction) / static_cast<double>(templates.size()));
            });
        const PolicyImpact impact = evaluator.evaluatePolicy(recommendation.policy);
        onResult({algorithmTemplate, std::move(recommendation), impact.score,
                  analysis::estimateRedisFootprint(impact.replay)});
        ++doneCount;
    }
}

} // namespace sluice::tune
