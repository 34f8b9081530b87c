#include "core/session/tuning_stages.h"

#include "core/concurrency/parallel.h"

namespace sluice::session {
namespace {

bool hasSameRequests(const traffic::Trace& a, const traffic::Trace& b)
{
    return a.times.data() == b.times.data() && a.size() == b.size()
        && a.getPrimaryKeyColumn().ids.data() == b.getPrimaryKeyColumn().ids.data();
}

tune::Recommendation recommendForDataset(const TuningInputs& inputs, const tune::TuningDataset& dataset,
                                         const concurrency::ProgressCallback& progress)
{
    return inputs.rateOrWindow
        ? tune::recommendSize(dataset, inputs.algorithm, *inputs.rateOrWindow, inputs.targets, progress)
        : tune::recommendPolicy(dataset, inputs.algorithm, inputs.targets, nullptr, progress);
}

} // namespace

void TuningInputs::updateDatasets(const traffic::Traffic& traffic)
{
    const bool sameTraffic = dataset && hasSameRequests(dataset->getTrace(), traffic.trace);
    const auto updated = std::make_shared<const tune::TuningDataset>(
        sameTraffic ? dataset->clients : std::make_shared<tune::ClientTraces>(traffic.trace), targets);
    if (!sameTraffic) {
        interpolatedDataset.reset();
        peaks.reset();
    } else if (updated->clientClasses == dataset->clientClasses
               && updated->unmatchedEntries == dataset->unmatchedEntries) {
        return;
    }
    dataset = updated;
    if (traffic.hasCoarseTimestamps && !gridShape)
        interpolatedDataset = std::make_shared<const tune::TuningDataset>(
            interpolatedDataset ? dataset->copyWithTraffic(interpolatedDataset->clients)
                                : dataset->copyWithTraffic(
                                      traffic::interpolateTimestamps(traffic.trace, traffic.statistics.resolution)));
}

void TuningInputs::updatePeaks(Micros window)
{
    if (!peaks || peaks->window != window)
        peaks = std::make_shared<const report::ClientPeaks>(*dataset->clients, window);
}

SearchResult searchCandidates(const TuningInputs& inputs, const concurrency::ProgressCallback& progress,
                              std::shared_ptr<const tune::Sweep> reusableSweep,
                              const tune::PartialSweepCallback& onPartialSweep)
{
    const tune::TuningDataset& dataset = *inputs.dataset;
    dataset.requireOrdinaryClients();
    if (inputs.rateOrWindow && !inputs.gridShape)
        return {nullptr, nullptr, recommendForDataset(inputs, dataset, progress)};
    if (!reusableSweep) {
        tune::CandidateGrid grid =
            tune::buildGrid(dataset, inputs.algorithm, inputs.gridShape.value_or(tune::GridShape()));
        if (inputs.rateOrWindow && grid.ratesOrWindows.size() == 1)
            grid.ratesOrWindows = {*inputs.rateOrWindow};
        reusableSweep =
            std::make_shared<const tune::Sweep>(tune::runSweep(dataset, std::move(grid), progress, onPartialSweep));
    }
    std::shared_ptr<const tune::Sweep> sweep = reusableSweep;
    if (inputs.targets.needsLoadMetrics()) {
        const auto measured = std::make_shared<tune::Sweep>(*reusableSweep);
        tune::measureLoad(*measured, dataset, inputs.targets, progress, onPartialSweep);
        sweep = measured;
    }
    return {sweep, reusableSweep,
            inputs.rateOrWindow
                ? recommendForDataset(inputs, dataset, progress)
                : tune::recommendFromSweep(*sweep, dataset, inputs.targets, inputs.interpolatedDataset.get())};
}

std::optional<tune::ValidationCheck> validateRecommendation(const TuningInputs& inputs,
                                                            const tune::Recommendation& recommendation,
                                                            const concurrency::ProgressCallback& progress)
{
    if (!recommendation.targetsMet || inputs.gridShape)
        return std::nullopt;
    return tune::validateOnHoldout(*inputs.dataset, inputs.targets, [&](const tune::TuningDataset& trainingDataset) {
        return recommendForDataset(inputs, trainingDataset, progress);
    });
}

CandidateEvaluation evaluateCandidate(const TuningInputs& inputs, const Policy& policy,
                                      const std::optional<Policy>& currentPolicy)
{
    const tune::PolicyEvaluator evaluator(*inputs.dataset, inputs.targets);
    CandidateEvaluation evaluation;
    concurrency::parallelFor(2, [&](std::size_t part) {
        if (part == 0) {
            evaluation.proposed = tune::evaluateWithFootprint(evaluator, policy);
            return;
        }
        if (inputs.interpolatedDataset)
            evaluation.interpolationCheck =
                tune::validateOnInterpolated(*inputs.interpolatedDataset, inputs.targets, policy);
        if (currentPolicy)
            evaluation.currentImpact = evaluator.evaluatePolicy(*currentPolicy);
    });
    return evaluation;
}

std::vector<tune::ValidationCheck> TuningResult::getChecks() const
{
    std::vector<tune::ValidationCheck> checks;
    if (holdoutCheck && recommendation && (!selectedCell || selectedCell == recommendation->cell))
        checks.push_back(*holdoutCheck);
    if (const auto interpolationCheck = evaluation ? evaluation->interpolationCheck : std::nullopt)
        checks.push_back(*interpolationCheck);
    return checks;
}

report::TuneReport TuningResult::makeReport(std::string sourceName) const
{
    const std::optional<tune::PolicyImpact>& current = evaluation->currentImpact;
    return {std::move(sourceName), inputs.dataset.get(),
            &inputs.targets,       inputs.peaks.get(),
            &evaluation->proposed, current ? &*current : nullptr,
            sweep.get(),           recommendation ? &*recommendation : nullptr,
            selectedCell,          getChecks(),
            algorithmResults};
}

} // namespace sluice::session
