// Fuzz targets for typed input: policies, generators and URLs.

#include "core/analysis/node_config.h"
#include "core/analysis/retry.h"
#include "core/base/input_error.h"
#include "core/exporter/exporter.h"
#include "core/redis/endpoint.h"
#include "core/traffic/generator.h"
#include "tests/fuzz/fuzz.h"

#include <random>

namespace sluice::fuzz {
namespace {

/// Requires that `check` returns true and throws no InputError: Sluice must accept its own output.
template <class Check>
void requireAccepted(Check check, std::source_location location = std::source_location::current())
{
    try {
        require(check(), location);
    } catch (const InputError& error) {
        qWarning("%s", error.what());
        require(false, location);
    }
}

void requireRoundTrip(const std::vector<Clause>& clauses, const Grammar& grammar)
{
    requireAccepted([&] { return parseClauses(formatClauses(clauses), grammar) == clauses; });
}

void checkRandomDecisions(const Policy& policy, std::size_t seed)
{
    constexpr auto gaps = std::to_array<Micros>({0, 0, 1, 999, second, minute, day, 4000 * day});
    const auto costs = std::to_array<Cost>(
        {1, 1, 1, 0, 7, std::min(policy.getRuleProperties(0).size, maxSupportedCount), maxSupportedCount});
    std::mt19937_64 random(seed);
    Limiter limiter(policy);
    const std::vector<KeyId> keys(policy.getRules().size());
    Micros now = 1'767'268'800 * second;
    for (int request = 0; request < 12; ++request) {
        now = std::min(maxSupportedTime, now + gaps[random() % gaps.size()]);
        const Decision decision = limiter.explain(keys, now, costs[random() % costs.size()]).first;
        require(decision.remaining >= 0 && decision.delay >= 0 && decision.resetAfter >= 0);
        require(decision.retryAfter.value_or(1) > 0 && isRefused(decision.outcome) == decision.refusedBy.has_value());
    }
}

} // namespace

void fuzzPolicy(std::string_view input)
{
    const Policy policy = Policy::parse(input);
    requireAccepted([&] { return Policy::parse(policy.toNotation()) == policy; });
    require(!policy.getDescription().empty());
    checkRandomDecisions(policy, std::hash<std::string_view>()(input));
    const exporter::ExportTarget& target =
        exporter::getExportTargets()[input.size() % exporter::getExportTargets().size()];
    requireAccepted([&] { return !exporter::exportPolicy(policy, target.name).text.empty(); });
}

/// The input lines are a generator, a retry strategy and nodes.
void fuzzTraffic(std::string_view input)
{
    const std::string_view line = takeUntil(input, '\n');
    requireRoundTrip(parseClauses(line, traffic::getTrafficGrammar()), traffic::getTrafficGrammar());
    if (const double count = traffic::estimateRequestCount(line); count > 3000 && count < 1e8)
        return;
    traffic::Trace trace = traffic::generateTraffic(line).trace;
    require(std::ranges::is_sorted(trace.times) && trace.times.front() >= 0 && trace.times.back() <= maxSupportedTime);
    trace.retry = analysis::parseRetry(takeUntil(input, '\n'));
    trace.nodes = analysis::parseNodes(input);
    if (trace.retry)
        requireRoundTrip({*trace.retry}, analysis::getRetryGrammar());
    if (trace.nodes)
        requireRoundTrip({*trace.nodes}, analysis::getNodesGrammar());
    static const Policy policy = Policy::parse("token-bucket rate=5/s burst=5");
    require(trace.size() > 300
            || analysis::computeTotals(analysis::replayTrace(trace, policy)).outcomeCounts.getTotalCount()
                >= std::ssize(trace.times));
}

void fuzzUrl(std::string_view input)
{
    const auto endpoint = redis::Endpoint::parseWithoutEnvironment(QString::fromUtf8(input.data(), std::ssize(input)));
    requireAccepted([&] {
        const auto reparsed = redis::Endpoint::parseWithoutEnvironment(endpoint.toUrl());
        return reparsed.toUrl() == endpoint.toUrl() && reparsed.getDisplayAddress() == endpoint.getDisplayAddress()
            && reparsed.user == endpoint.user && reparsed.password.isEmpty() && reparsed.sentinels.password.isEmpty();
    });
}

} // namespace sluice::fuzz
