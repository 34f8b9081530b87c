#pragma once

#include "core/report/tables.h"

namespace sluice::report {

/// The contents of a report. Any pointer except the first four may be null.
struct TuneReport {
    std::string source;
    const tune::TuningDataset* dataset = nullptr;
    const tune::TuningTargets* targets = nullptr;
    const ClientPeaks* peaks = nullptr;
    const tune::PolicyEvaluation* proposed = nullptr;
    const tune::PolicyImpact* current = nullptr;
    const tune::Sweep* sweep = nullptr;
    const tune::Recommendation* recommendation = nullptr;
    std::optional<std::size_t> selectedCell = {};
    std::vector<tune::ValidationCheck> checks = {};
    std::span<const tune::AlgorithmResult> algorithmResults = {};
};

/// A self-contained page, with no scripts or external resources.
std::string renderHtml(const TuneReport& report);

/// "9,841 requests from 40 clients over 16 d"
std::string formatTrafficSummary(const tune::TuningDataset& dataset);
/// The abuse threshold, if its period equals `window`.
std::optional<double> findAbuseThreshold(const tune::TuningTargets& targets, Micros window);

} // namespace sluice::report
