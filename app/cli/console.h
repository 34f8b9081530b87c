#pragma once

#include "app/cli/commands.h"
#include "core/analysis/replay.h"

#include <QElapsedTimer>
#include <QJsonArray>
#include <QJsonObject>

// Input and output functions shared by the commands.
namespace sluice::cli {

/// Draws on stderr if it is a terminal and the work takes over 150 ms. The destructor erases the bar.
class ProgressBar {
public:
    explicit ProgressBar(std::string label);
    ~ProgressBar();
    void setProgress(double fraction);
    /// The callback calls setProgress(), and must not outlive this bar.
    concurrency::ProgressCallback makeCallback();

private:
    std::string m_label;
    QElapsedTimer m_sinceDrawn;
    bool m_drawn = false;
};

std::vector<Policy> parsePolicies(const Arguments& arguments);
/// Imports files for `policies`, and calls printNotices().
traffic::Traffic readTrafficFiles(std::span<const std::string> files, const traffic::ImportOptions& options,
                                  std::span<const Policy> policies = {});
/// Reports skipped lines and other notices on stderr.
void printNotices(const traffic::Traffic& traffic);

void printJson(const QJsonObject& object);
/// The first `textColumnCount` columns are left-aligned and the others right-aligned.
void printTable(const std::vector<std::vector<std::string>>& rows, std::size_t textColumnCount = 1);

struct ReplaySummary {
    std::string policy;
    analysis::ReplayTotals totals;
    /// For a log with coarse timestamps: the totals with interpolated timestamps.
    std::optional<analysis::ReplayTotals> interpolated;
};

/// Requests that have no outcome, out of `expectedCount`, count as errors.
std::vector<ReplaySummary> summarizeReplays(std::span<const analysis::Replay> replays, std::size_t expectedCount);
QJsonObject toJson(const ReplaySummary& result);
QJsonArray toJsonArray(std::span<const ReplaySummary> results);
void printResults(std::span<const ReplaySummary> results);

} // namespace sluice::cli
