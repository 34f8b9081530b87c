#pragma once

#include "core/analysis/curve.h"
#include "core/analysis/node_config.h"
#include "core/analysis/replay.h"

namespace sluice::analysis {

struct RequestRoute {
    std::uint32_t node = 0;
    /// The instance of the key state that decides the request. nullopt if the node responds without a limiter.
    std::optional<std::uint32_t> stateIndex = 0;
    /// The time on the node's clock.
    Micros nodeTime = 0;
    /// A Redis server that the request needs is down.
    bool isRedisDown = false;
};

/// Assigns each request of a trace to a node. It is stateless, so a replay can be reconstructed from any position. A
/// trace without nodes has one node and one state instance.
class RequestRouter {
public:
    RequestRouter(const traffic::Trace& trace, const Policy& policy);

    /// `position` counts all requests in replay order, retries included.
    [[nodiscard]] RequestRoute routeRequest(std::size_t position, std::size_t event, Micros time) const
    {
        return m_nodes ? routeToNode(*m_nodes, position, event, time) : RequestRoute{.nodeTime = time};
    }
    [[nodiscard]] const std::optional<NodeConfig>& getNodes() const { return m_nodes; }
    /// An empty range if there is no outage.
    [[nodiscard]] TimeRange getOutage() const { return m_outage; }
    /// The upper bound, exclusive, of RequestRoute::stateIndex.
    [[nodiscard]] std::uint32_t getStateCount() const;
    /// The state instance that `node` uses while its Redis server is up.
    [[nodiscard]] std::uint32_t getDefaultStateIndex(std::uint32_t node) const;

    /// Where `node` reads the level of `key`: "level on node 2 of 3". Empty without nodes.
    [[nodiscard]] std::string describeLevel(std::uint32_t node, std::string_view key) const;
    /// "Redis is down: fail-open". Empty without an outage.
    [[nodiscard]] std::string describeOutage() const;

private:
    [[nodiscard]] RequestRoute routeToNode(const NodeConfig& nodes, std::size_t position, std::size_t event,
                                           Micros time) const;
    [[nodiscard]] bool needsFailingServer(const NodeConfig& nodes, std::uint32_t node, std::size_t event) const;

    std::optional<NodeConfig> m_nodes;
    TimeRange m_outage;
    traffic::KeyColumn m_clients;
    std::vector<traffic::KeyColumn> m_ruleKeys;
};

} // namespace sluice::analysis
