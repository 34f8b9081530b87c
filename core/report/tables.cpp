#include "core/report/tables.h"

#include "core/analysis/decision_csv_writer.h"
#include "core/base/number_format.h"
#include "core/base/text.h"

#include <QLocale>

#include <cmath>
#include <numeric>

namespace sluice::report {
namespace {

using Cell = ReportTable::Cell;

Cell makeCountCell(std::int64_t number)
{
    return {formatCount(number), static_cast<double>(number)};
}
Cell makeAmountCell(double number)
{
    return {formatAmount(number), number};
}
Cell makeDurationCell(Micros length)
{
    return {length == 0 ? "–" : formatDisplayDuration(length), static_cast<double>(length) / second};
}
Cell makeFractionCell(double part, double total)
{
    return {total == 0 ? "–" : formatPercentage(part, total), total == 0 ? 0 : part / total};
}
std::string formatRounded(double number)
{
    return formatAmount(number < 10 ? std::round(number * 100) / 100 : std::round(number));
}

/// Keeps the `maxRows` keys with the highest rank, in descending order.
template <class Rank> void keepTopKeys(std::vector<KeyId>& keys, std::size_t maxRows, Rank getRank)
{
    const auto end = keys.begin() + static_cast<std::ptrdiff_t>(std::min(maxRows, keys.size()));
    std::ranges::partial_sort(keys, end, std::greater(), [&](KeyId key) { return std::pair(getRank(key), ~key); });
    keys.erase(end, keys.end());
}

} // namespace

std::string ReportTable::toCsv() const
{
    const auto formatLine = [](const std::vector<Cell>& cells) {
        std::vector<std::string> texts;
        for (const Cell& cell : cells)
            texts.push_back(cell.number
                                ? QString::number(*cell.number, 'f', QLocale::FloatingPointShortest).toStdString()
                                : analysis::escapeCsvCell(sanitizeText(cell.text)));
        return join(texts, ",") + "\n";
    };
    std::vector<Cell> header;
    std::ranges::transform(csvNames, std::back_inserter(header),
                           [](const std::string& heading) { return Cell{heading}; });
    std::string text = formatLine(header);
    for (const auto& row : rows)
        text += formatLine(row);
    return text;
}

std::string formatClientClass(tune::ClientClass clientClass)
{
    return formatMessage(std::array{"ordinary", "abuser", "exempt"}.at(static_cast<std::size_t>(clientClass)));
}

ReportTable makeImpactTable(const tune::PolicyEvaluation& evaluation, const tune::TuningDataset& dataset)
{
    const tune::PolicyImpact& impact = evaluation.impact;
    const tune::PolicyScore& score = impact.score;
    const analysis::RedisFootprint& footprint = evaluation.footprint;
    ReportTable table{formatMessage("Impact"), {formatMessage("Metric"), formatMessage("Value")}, 1};
    const auto addRow = [&table](const std::string& metric, std::string value) {
        table.rows.push_back({{metric}, {std::move(value)}});
    };
    addRow(formatMessage("Rejected"),
           formatMessage("%1 (%2)", formatCount(score.ordinaryRejected),
                         formatPercentage(static_cast<double>(score.ordinaryRejected),
                                          static_cast<double>(dataset.ordinaryRequestCount))));
    addRow(formatMessage("Clients limited"),
           formatMessage("%1 of %2", formatCount(score.ordinaryKeysLimited), formatCount(dataset.ordinaryClientCount)));
    if (dataset.abuserCount > 0)
        addRow(formatMessage("Abuse rejected"), formatPercentage(score.refusedAbuseCost, dataset.abuseCost));
    addRow(formatMessage("Backend peak per %1", formatPeriod(evaluation.peakWindow)),
           formatMessage("%1 (was %2)", formatCompactNumber(score.peakLoad.value_or(0)),
                         formatCompactNumber(evaluation.offeredPeak)));
    if (impact.delayedCount > 0) {
        addRow(formatMessage("Delayed"), formatCount(impact.delayedCount));
        addRow(formatMessage("Delay p50, p90"),
               formatDisplayDuration(impact.delayPercentiles[0]) + ", "
                   + formatDisplayDuration(impact.delayPercentiles[1]));
        addRow(formatMessage("Delay p99, max"),
               formatDisplayDuration(impact.delayPercentiles[2]) + ", "
                   + formatDisplayDuration(score.maxDelay.value_or(0)));
    }
    addRow(formatMessage("Redis memory"), formatMessage("about %1", formatByteSize(footprint.peakBytes)));
    addRow(formatMessage("Redis calls/s"),
           formatMessage("%1, peak %2", formatRounded(footprint.callsPerSecond),
                         formatRounded(footprint.peakCallsPerSecond)));
    addRow(formatMessage("Redis commands/s"), formatRounded(footprint.commandsPerSecond));
    return table;
}

ReportTable makeClientTable(const tune::TuningDataset& dataset, const tune::PolicyImpact& proposed,
                            const tune::PolicyImpact* current, std::size_t maxRows, std::vector<KeyId>* keys)
{
    ReportTable table{formatMessage("Clients limited"),
                      {formatMessage("Client"), formatMessage("Kind"), formatMessage("Requests"),
                       formatMessage("Rejected"), formatMessage("Episodes"), formatMessage("Longest")},
                      2};
    table.csvNames = {"Client", "Kind", "Requests", "Rejected", "Episodes", "Longest"};
    if (current != nullptr) {
        table.headings.insert(table.headings.begin() + 3, formatMessage("Current"));
        table.csvNames.insert(table.csvNames.begin() + 3, "Now");
    }
    const auto getCurrentRejections = [current](KeyId key) {
        return current != nullptr ? current->clients[key].rejectedCount : 0;
    };
    std::vector<KeyId> limitedKeys;
    for (KeyId key = 0; key < proposed.clients.size(); ++key) {
        if (proposed.clients[key].rejectedCount + getCurrentRejections(key) > 0)
            limitedKeys.push_back(key);
    }
    keepTopKeys(limitedKeys, maxRows, [&](KeyId key) {
        const std::uint32_t rejected = proposed.clients[key].rejectedCount;
        return std::tuple(rejected > 0 && dataset.clientClasses[key] == tune::ClientClass::Ordinary, rejected,
                          getCurrentRejections(key));
    });
    for (const KeyId key : limitedKeys) {
        const tune::ClientImpact& impact = proposed.clients[key];
        auto& row = table.rows.emplace_back(std::vector<Cell>{{std::string(dataset.clients->getName(key))},
                                                              {formatClientClass(dataset.clientClasses[key])},
                                                              makeCountCell(std::ssize(dataset.clients->getTimes(key))),
                                                              makeCountCell(impact.rejectedCount),
                                                              makeCountCell(impact.episodeCount),
                                                              makeDurationCell(impact.maxEpisodeDuration)});
        if (current != nullptr)
            row.insert(row.begin() + 3, makeCountCell(getCurrentRejections(key)));
    }
    if (keys != nullptr)
        *keys = std::move(limitedKeys);
    return table;
}

ReportTable makePeakTable(const tune::TuningDataset& dataset, const ClientPeaks& peaks, std::size_t maxRows)
{
    ReportTable table{formatMessage("Busiest clients"),
                      {formatMessage("Client"), formatMessage("Kind"), formatMessage("Requests"),
                       formatMessage("Peak per %1", formatPeriod(peaks.window))},
                      2};
    table.csvNames = {"Client", "Kind", "Requests", "Peak per " + formatPeriod(peaks.window)};
    std::vector<KeyId> keys(peaks.byKey.size());
    std::iota(keys.begin(), keys.end(), 0);
    keepTopKeys(keys, maxRows, [&peaks](KeyId key) { return peaks.byKey[key]; });
    for (const KeyId key : keys)
        table.rows.push_back({{std::string(dataset.clients->getName(key))},
                              {formatClientClass(dataset.clientClasses[key])},
                              makeCountCell(std::ssize(dataset.clients->getTimes(key))),
                              makeAmountCell(peaks.byKey[key])});
    return table;
}

ReportTable makeAlgorithmTable(std::span<const tune::AlgorithmResult> results, const tune::TuningDataset& dataset)
{
    ReportTable table{formatMessage("Algorithms"),
                      {formatMessage("Best policy"), formatMessage("Meets"), formatMessage("Rejected"),
                       formatMessage("Clients limited"), formatMessage("Peak"), formatMessage("Delay"),
                       formatMessage("Memory")},
                      2};
    table.csvNames = {"Best policy", "Meets", "Rejected", "Hit", "Peak", "Delay", "Memory"};
    if (dataset.abuserCount > 0) {
        table.headings.insert(table.headings.begin() + 4, formatMessage("Abuse allowed"));
        table.csvNames.insert(table.csvNames.begin() + 4, "Abuse in");
    }
    for (const tune::AlgorithmResult& result : results) {
        const tune::PolicyScore& score = result.score;
        auto& row = table.rows.emplace_back(
            std::vector<Cell>{{result.recommendation.policy.toNotation()},
                              {formatMessage(result.recommendation.targetsMet ? "yes" : "no")},
                              makeFractionCell(static_cast<double>(score.ordinaryRejected),
                                               static_cast<double>(dataset.ordinaryRequestCount)),
                              makeCountCell(score.ordinaryKeysLimited),
                              {formatCompactNumber(score.peakLoad.value_or(0)), score.peakLoad},
                              makeDurationCell(score.maxDelay.value_or(0)),
                              {formatByteSize(result.footprint.peakBytes), std::round(result.footprint.peakBytes)}});
        if (dataset.abuserCount > 0)
            row.insert(row.begin() + 4,
                       makeFractionCell(dataset.abuseCost - score.refusedAbuseCost, dataset.abuseCost));
    }
    return table;
}

ReportTable makeCandidateTable(const tune::Sweep& sweep, const tune::TuningDataset& dataset,
                               const tune::TuningTargets& targets)
{
    ReportTable table{formatMessage("Candidates"),
                      {formatMessage("Policy"), formatMessage("Meets"), formatMessage("Ordinary requests rejected"),
                       formatMessage("Ordinary clients limited"), formatMessage("Abusive traffic allowed")},
                      2};
    table.csvNames = {"Policy", "Meets", "Ordinary requests rejected", "Ordinary clients hit", "Abuse let through"};
    for (std::size_t cell = 0; cell < sweep.scores.size(); ++cell) {
        if (const auto& score = sweep.scores[cell])
            table.rows.push_back({{sweep.grid.makePolicy(cell).toNotation()},
                                  {formatMessage(tune::meetsTargets(*score, dataset, targets) ? "yes" : "no")},
                                  makeCountCell(score->ordinaryRejected),
                                  makeCountCell(score->ordinaryKeysLimited),
                                  makeAmountCell(dataset.abuseCost - score->refusedAbuseCost)});
    }
    return table;
}

} // namespace sluice::report
