#pragma once

#include "core/report/peak_chart.h"
#include "core/tune/policy_evaluation.h"

// Tuning results as tables for the GUI, the terminal, the HTML report and CSV.
namespace sluice::report {

struct ReportTable {
    struct Cell {
        std::string text;
        /// For a numeric cell: the sort key and the CSV value.
        std::optional<double> number = {};
    };

    std::string title;
    std::vector<std::string> headings;
    /// The number of leading columns that hold text.
    std::size_t textColumnCount = 1;
    std::vector<std::vector<Cell>> rows = {};
    /// The fixed CSV name of each column, where the table is saved. Scripts depend on these, so they are never
    /// translated.
    std::vector<std::string> csvNames = {};

    /// Escapes cells that a spreadsheet would evaluate as formulas.
    [[nodiscard]] std::string toCsv() const;
};

std::string formatClientClass(tune::ClientClass clientClass);

/// Two columns: metric and value.
ReportTable makeImpactTable(const tune::PolicyEvaluation& evaluation, const tune::TuningDataset& dataset);
/// The clients that either policy limits. Ordinary clients with the most rejections under `proposed` come first. `keys`
/// receives each row's key.
ReportTable makeClientTable(const tune::TuningDataset& dataset, const tune::PolicyImpact& proposed,
                            const tune::PolicyImpact* current, std::size_t maxRows, std::vector<KeyId>* keys = nullptr);
ReportTable makePeakTable(const tune::TuningDataset& dataset, const ClientPeaks& peaks, std::size_t maxRows);
ReportTable makeAlgorithmTable(std::span<const tune::AlgorithmResult> results, const tune::TuningDataset& dataset);
ReportTable makeCandidateTable(const tune::Sweep& sweep, const tune::TuningDataset& dataset,
                               const tune::TuningTargets& targets);

} // namespace sluice::report
