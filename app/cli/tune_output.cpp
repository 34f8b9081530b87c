#include "app/cli/tune_output.h"

#include "app/cli/console.h"
#include "core/base/text.h"
#include "core/tune/messages.h"

#include <iostream>
#include <ostream>

namespace sluice::cli {
namespace {

void printReportTable(const report::ReportTable& table)
{
    if (table.rows.empty())
        return;
    std::vector<std::vector<std::string>> rows{table.headings};
    for (const auto& row : table.rows)
        std::ranges::transform(row, std::back_inserter(rows.emplace_back()),
                               [](const report::ReportTable::Cell& cell) { return sanitizeText(cell.text); });
    std::cout << '\n';
    printTable(rows, table.textColumnCount);
}

} // namespace

QJsonObject toJson(const Policy& policy, const tune::PolicyScore& score, const tune::TuningDataset& dataset,
                   const tune::TuningTargets& targets)
{
    QJsonObject object{{"policy", QString::fromStdString(policy.toNotation())},
                       {"rejected", qint64{score.rejectedCount}},
                       {"keys_hit", qint64{score.limitedKeyCount}},
                       {"meets", tune::meetsTargets(score, dataset, targets)}};
    if (dataset.abuserCount > 0) {
        object["ordinary_rejected"] = qint64{score.ordinaryRejected};
        object["ordinary_keys_hit"] = qint64{score.ordinaryKeysLimited};
        object["abuse_passed"] = dataset.abuseCost - score.refusedAbuseCost;
    }
    if (score.peakLoad)
        object["peak"] = *score.peakLoad;
    if (score.maxDelay)
        object["longest_delay_us"] = qint64{*score.maxDelay};
    return object;
}

void printTuneReport(const report::TuneReport& report, bool withCandidates)
{
    const tune::Recommendation& recommendation = *report.recommendation;
    const tune::TuningDataset& dataset = *report.dataset;
    std::println(std::cout, "{}. {}\nThe target is {}.\n\n{}: {}", report::formatTrafficSummary(dataset),
                 report.peaks->formatSummary(), report.targets->formatDescription(),
                 recommendation.targetsMet ? "Recommended" : "Nearest",
                 sanitizeText(recommendation.policy.toNotation()));
    for (const tune::Reason& reason : recommendation.reasons)
        std::println(std::cout, "  {}", tune::formatReason(reason));
    for (const tune::ValidationCheck& check : report.checks)
        std::println(std::cout, "  {}: {}. {}", tune::formatCheckTitle(check), check.hasPassed() ? "passed" : "FAILED",
                     tune::formatCheck(check));
    printReportTable(report::makeImpactTable(*report.proposed, dataset));
    printReportTable(report::makeClientTable(dataset, report.proposed->impact, report.current, 10));
    printReportTable(report::makeAlgorithmTable(report.algorithmResults, dataset));
    if (withCandidates)
        printReportTable(report::makeCandidateTable(*report.sweep, dataset, *report.targets));
}

} // namespace sluice::cli
