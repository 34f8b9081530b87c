#include "app/cli/console.h"
#include "app/cli/server.h"
#include "core/analysis/decision_csv_writer.h"
#include "core/analysis/node_config.h"
#include "core/analysis/retry.h"
#include "core/base/input_error.h"

#include <iostream>

namespace sluice::cli {
namespace {

void printReplayResults(std::span<const ReplaySummary> results, bool json)
{
    if (json)
        printJson({{"results", toJsonArray(results)}});
    else
        printResults(results);
}

std::optional<Clause> parseNodeOptions(const Arguments& arguments)
{
    const ClauseSchema& schema = *analysis::getNodesGrammar().schemas.front();
    std::string settings;
    for (const Setting& setting : schema.settings) {
        if (const auto& text = arguments.nodes.at(setting.name))
            settings += ' ' + setting.name + '=' + formatValue(setting, parseValue(setting, *text));
    }
    return settings.empty() ? std::nullopt : analysis::parseNodes(schema.name + settings);
}

void replayInProcess(const traffic::Traffic& traffic, std::span<const Policy> policies, const Arguments& arguments)
{
    const traffic::Trace& trace = traffic.trace;
    if (arguments.decisions) {
        analysis::DecisionCsvWriter csv(std::cout, trace);
        analysis::replayInDetail(trace, policies.front(),
                                 [&](std::size_t event, const Decision& decision) { csv.writeRow(event, decision); });
        return;
    }
    std::vector<ReplaySummary> results;
    for (const Policy& policy : policies)
        results.push_back(
            {policy.toNotation(),
             analysis::computeTotals(analysis::replayTrace(trace, policy, analysis::DelayStorage::Discard))});
    if (traffic.hasCoarseTimestamps) {
        const std::vector<analysis::ReplayTotals> interpolated =
            analysis::computeInterpolatedTotals(trace, traffic.statistics.resolution, policies);
        for (std::size_t index = 0; index < policies.size(); ++index)
            results[index].interpolated = interpolated[index];
    }
    printReplayResults(results, arguments.json);
}

void replayOnRedis(const redis::Endpoint& endpoint, const traffic::Trace& trace, std::span<const Policy> policies,
                   const Arguments& arguments)
{
    const auto client = connectToServer(endpoint);
    redis_limiter::RedisRun run(*client, trace, policies,
                                {redis_limiter::generateRunName("replay"), redis_limiter::RunClock::Replayed});
    std::optional<analysis::DecisionCsvWriter> csv;
    if (arguments.decisions)
        csv.emplace(std::cout, trace);
    auto bar = std::make_unique<ProgressBar>("Replaying");
    QEventLoop loop;
    QObject::connect(&run, &redis_limiter::RedisRun::batchDecided, &loop,
                     [&](std::size_t, const redis_limiter::DecisionBatch& batch) {
                         for (std::size_t i = 0; csv && i < batch.events.size(); ++i)
                             csv->writeRow(batch.events[i], batch.decisions[i]);
                         bar->setProgress(static_cast<double>(run.getDecidedCount())
                                          / static_cast<double>(trace.size()));
                         if (run.getDecidedCount() == trace.size())
                             loop.quit();
                     });
    run.replayUpTo(trace.size());
    const QString failure = executeRun(run, loop, true);
    bar.reset();
    reraiseInterruptSignal();
    if (!csv)
        printReplayResults(summarizeReplays(run.getReplays(), trace.size()), arguments.json);
    if (!failure.isEmpty())
        throw ServerError(failure.toStdString());
}

} // namespace

void runReplayCommand(const Arguments& arguments)
{
    const std::vector<Policy> policies = parsePolicies(arguments);
    if (arguments.decisions && policies.size() > 1)
        throw InputError("--decisions accepts only one --policy.");
    const auto endpoint = arguments.redisUrl
        ? std::optional(redis::Endpoint::parse(QString::fromStdString(*arguments.redisUrl)))
        : std::nullopt;
    const std::optional<Clause> retry = analysis::parseRetry(arguments.retry);
    const std::optional<Clause> nodes = parseNodeOptions(arguments);
    if (endpoint && analysis::requiresMultiNodeReplay(nodes))
        throw InputError("Per-node state, clock skew and outages can be simulated only in process. Omit --redis.");
    traffic::Traffic traffic = readTrafficFiles(arguments.files, arguments.import, policies);
    traffic.trace.retry = retry;
    if (endpoint) {
        replayOnRedis(*endpoint, traffic.trace, policies, arguments);
    } else {
        traffic.trace.nodes = nodes;
        replayInProcess(traffic, policies, arguments);
    }
}

} // namespace sluice::cli
