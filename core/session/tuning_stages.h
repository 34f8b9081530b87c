#pragma once

#include "core/report/html_report.h"
#include "core/traffic/import.h"

// The synchronous stages of tuning, in order. The CLI calls them directly, and TuningSession on worker threads.
namespace sluice::session {

struct TuningInputs {
    tune::TuningTargets targets;
    tune::AlgorithmTemplate algorithm = tune::AlgorithmTemplate::parse("token-bucket");
    /// If set, the recommendation is the smallest size at this rate or window.
    std::optional<SettingValue> rateOrWindow = {};
    /// If set, the purpose is the scores of a grid of this shape, so the recommendation is not validated.
    std::optional<tune::GridShape> gridShape = {};
    std::shared_ptr<const tune::TuningDataset> dataset = {};
    /// The dataset with interpolated timestamps. Null unless the log has coarse timestamps.
    std::shared_ptr<const tune::TuningDataset> interpolatedDataset = {};
    std::shared_ptr<const report::ClientPeaks> peaks = {};

    /// Keeps the datasets if the requests and the client classes are unchanged.
    void updateDatasets(const traffic::Traffic& traffic);
    void updatePeaks(Micros window);
};

struct SearchResult {
    /// Null if only a size was searched.
    std::shared_ptr<const tune::Sweep> sweep;
    /// The sweep before measureLoad(). It does not depend on the targets.
    std::shared_ptr<const tune::Sweep> reusableSweep;
    tune::Recommendation recommendation;
};

/// `reusableSweep`, if not null, is from an earlier search with the same dataset and algorithm.
SearchResult searchCandidates(const TuningInputs& inputs, const concurrency::ProgressCallback& progress,
                              std::shared_ptr<const tune::Sweep> reusableSweep = {},
                              const tune::PartialSweepCallback& onPartialSweep = {});
/// Repeats the search with a holdout. Returns nullopt if that does not apply to `recommendation` or the inputs.
std::optional<tune::ValidationCheck> validateRecommendation(const TuningInputs& inputs,
                                                            const tune::Recommendation& recommendation,
                                                            const concurrency::ProgressCallback& progress);

struct CandidateEvaluation {
    tune::PolicyEvaluation proposed;
    std::optional<tune::PolicyImpact> currentImpact;
    std::optional<tune::ValidationCheck> interpolationCheck;
};

CandidateEvaluation evaluateCandidate(const TuningInputs& inputs, const Policy& policy,
                                      const std::optional<Policy>& currentPolicy);

/// The results of the stages that have run. Cheap to copy.
struct TuningResult {
    TuningInputs inputs;
    std::shared_ptr<const tune::Sweep> sweep = {};
    std::optional<tune::Recommendation> recommendation = {};
    std::optional<tune::ValidationCheck> holdoutCheck = {};
    /// The cell that `evaluation` is for. If nullopt, it is for the recommendation.
    std::optional<std::size_t> selectedCell = {};
    std::shared_ptr<const CandidateEvaluation> evaluation = {};
    std::vector<tune::AlgorithmResult> algorithmResults = {};

    [[nodiscard]] std::vector<tune::ValidationCheck> getChecks() const;
    /// Requires `evaluation` and `inputs.peaks`. The report points into this object.
    [[nodiscard]] report::TuneReport makeReport(std::string sourceName) const;
};

} // namespace sluice::session
