#include "core/analysis/node_config.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"

namespace sluice::analysis {

const Grammar& getNodesGrammar()
{
    using Kind = Setting::Kind;
    constexpr std::int64_t maxNodeCount = 1000;
    const auto makeChoiceSetting = [](const char* name, const char* help, const std::vector<std::string>& choices) {
        return Setting{
            .name = name, .kind = Kind::Choice, .help = help, .defaultValue = choices.front(), .choices = choices};
    };
    static const ClauseSchema schema{
        "nodes",
        "Nodes",
        "Several nodes behind a load balancer, each enforcing the policy",
        "count=3 state=per-node",
        {{"count", Kind::Count, "Number of nodes", std::nullopt, 1, maxNodeCount},
         makeChoiceSetting("state",
                           "Location of the limiter state: a shared Redis, each node's memory, or one Redis per node",
                           {"shared", "per-node", "redis-per-node"}),
         makeChoiceSetting("balancer", "Load balancing method", {"round-robin", "random", "by-client"}),
         {"seed", Kind::Count, "Seed of the random balancer", "1", 0, 1'000'000'000},
         {"skew", Kind::Duration, "Clock offset of the last node relative to the first", "0s", 0, day},
         {"servers", Kind::Count, "Number of Redis servers that shard the shared keys", "1", 1, maxNodeCount},
         {"outage-for", Kind::Wait, "Duration of the Redis outage", "0s"},
         {"outage-at", Kind::Duration, "Start of the outage, relative to the first request", "0s", 0,
          maxSupportedDuration},
         {"outage-of", Kind::Count, "Which Redis server goes down", "1", 1, maxNodeCount},
         makeChoiceSetting("on-outage",
                           "Behaviour during the outage: allow all, refuse all, or limit in each node's memory",
                           {"fail-open", "fail-closed", "local"})}};
    static const Grammar grammar{markTranslatable("deployment"), {&schema}, 1};
    return grammar;
}

std::optional<Clause> parseNodes(std::string_view line)
{
    if (trimWhitespace(line).empty())
        return std::nullopt;
    Clause clause = parseClauses(line, getNodesGrammar()).front();
    [[maybe_unused]] const NodeConfig validated(clause);
    return clause;
}

NodeConfig::NodeConfig(const Clause& clause)
    : nodeCount(static_cast<std::uint32_t>(clause.getNumber("count")))
    , stateLocation(static_cast<StateLocation>(clause.getNumber("state")))
    , balancer(static_cast<Balancer>(clause.getNumber("balancer")))
    , seed(static_cast<std::uint32_t>(clause.getNumber("seed")))
    , skew(clause.getNumber("skew"))
    , serverCount(stateLocation == StateLocation::RedisPerNode
                      ? nodeCount
                      : static_cast<std::uint32_t>(clause.getNumber("servers")))
    , outageDuration(clause.getNumber("outage-for"))
    , outageStart(clause.getNumber("outage-at"))
    , failingServer(static_cast<std::uint32_t>(clause.getNumber("outage-of") - 1))
    , onOutage(static_cast<OnOutage>(clause.getNumber("on-outage")))
{
    if (stateLocation != StateLocation::Shared && clause.getNumber("servers") > 1)
        throw InputError(formatMessage("The setting servers requires state=shared."));
    if (stateLocation == StateLocation::PerNode && outageDuration > 0)
        throw InputError(formatMessage("state=per-node uses no Redis, so it has no outage. Try state=redis-per-node."));
    if (outageStart > 0 && outageDuration == 0)
        throw InputError(formatMessage("outage-at requires outage-for, as in: outage-for=5s."));
    if (failingServer >= serverCount)
        throw InputError(
            formatMessage("outage-of must be at most %1, the number of Redis servers.", formatCount(serverCount)));
}

} // namespace sluice::analysis
