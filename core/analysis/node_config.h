#pragma once

#include "core/notation/clause.h"

namespace sluice::analysis {

/// The nodes that share the traffic, and where they keep their state: `nodes count=3 state=per-node`.
const Grammar& getNodesGrammar();
/// Returns nullopt for an empty line. Throws InputError.
std::optional<Clause> parseNodes(std::string_view line);

/// The typed settings of a getNodesGrammar() clause. Node and server indexes are 0-based here, and 1-based in the
/// notation and in messages.
struct NodeConfig {
    // The enumerators are in the order of each setting's choices.
    enum class StateLocation : std::uint8_t { Shared, PerNode, RedisPerNode };
    enum class Balancer : std::uint8_t { RoundRobin, Random, ByClient };
    enum class OnOutage : std::uint8_t { FailOpen, FailClosed, Local };

    /// Throws InputError if the settings conflict.
    explicit NodeConfig(const Clause& clause);

    /// How far the clock of `node` is ahead of trace time.
    [[nodiscard]] Micros getClockOffset(std::uint32_t node) const
    {
        return nodeCount == 1 ? 0 : skew * node / (nodeCount - 1);
    }
    /// Whether every decision equals that of a single limiter.
    [[nodiscard]] bool isSingleLimiterEquivalent() const
    {
        return outageDuration == 0 && (nodeCount == 1 || (stateLocation == StateLocation::Shared && skew == 0));
    }

    std::uint32_t nodeCount;
    StateLocation stateLocation;
    Balancer balancer;
    std::uint32_t seed;
    Micros skew;
    /// The number of Redis servers.
    std::uint32_t serverCount;
    Micros outageDuration;
    /// Relative to the first request.
    Micros outageStart;
    std::uint32_t failingServer;
    OnOutage onOutage;
};

/// Whether `nodes` is set and its decisions can differ from those of a single limiter.
inline bool requiresMultiNodeReplay(const std::optional<Clause>& nodes)
{
    return nodes && !NodeConfig(*nodes).isSingleLimiterEquivalent();
}

} // namespace sluice::analysis
