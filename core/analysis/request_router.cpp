#include "core/analysis/request_router.h"

#include "core/base/split_mix.h"
#include "core/base/text.h"

namespace sluice::analysis {
namespace {

/// Hashes the name, not the id, so that a key's node and server do not depend on other traffic.
std::uint64_t hashKeyName(std::string_view name)
{
    std::uint64_t hash = 0;
    for (const char byte : name)
        hash = computeSplitMix64(hash ^ static_cast<unsigned char>(byte));
    return hash;
}

/// Uses other hash bits than the node selection, or equal node and server counts would pair each node with one server.
std::uint32_t getServerIndex(const NodeConfig& nodes, std::string_view key)
{
    return static_cast<std::uint32_t>((hashKeyName(key) >> 32U) % nodes.serverCount);
}

std::string_view getKeyName(const traffic::KeyColumn& keys, std::size_t event)
{
    return keys.names->getUnmasked(keys.ids[event]);
}

} // namespace

RequestRouter::RequestRouter(const traffic::Trace& trace, const Policy& policy)
{
    if (!trace.nodes)
        return;
    const NodeConfig& nodes = m_nodes.emplace(*trace.nodes);
    m_clients = trace.getPrimaryKeyColumn();
    if (nodes.outageDuration == 0 || trace.times.empty())
        return;
    const Micros from = trace.times.front() + nodes.outageStart;
    m_outage = {from, from + std::min(nodes.outageDuration, infiniteDuration - from)};
    m_ruleKeys = getRuleKeyColumns(trace, policy);
}

std::uint32_t RequestRouter::getStateCount() const
{
    // One default instance for each node, then one local fallback for each node.
    return m_nodes && !m_nodes->isSingleLimiterEquivalent() ? 2 * m_nodes->nodeCount : 1;
}

std::uint32_t RequestRouter::getDefaultStateIndex(std::uint32_t node) const
{
    // Shards hold disjoint keys, so together they form one instance.
    return m_nodes && m_nodes->stateLocation != NodeConfig::StateLocation::Shared ? node : 0;
}

RequestRoute RequestRouter::routeToNode(const NodeConfig& nodes, std::size_t position, std::size_t event,
                                        Micros time) const
{
    std::uint64_t selector = position;
    if (nodes.balancer == NodeConfig::Balancer::Random)
        selector = computeSplitMix64(computeSplitMix64(nodes.seed) + position);
    else if (nodes.balancer == NodeConfig::Balancer::ByClient)
        selector = hashKeyName(getKeyName(m_clients, event));
    const auto node = static_cast<std::uint32_t>(selector % nodes.nodeCount);
    RequestRoute route{node, getDefaultStateIndex(node), std::min(time + nodes.getClockOffset(node), maxSupportedTime),
                       m_outage.contains(time) && needsFailingServer(nodes, node, event)};
    if (route.isRedisDown && nodes.onOutage == NodeConfig::OnOutage::Local)
        route.stateIndex = nodes.nodeCount + node;
    else if (route.isRedisDown)
        route.stateIndex.reset();
    return route;
}

bool RequestRouter::needsFailingServer(const NodeConfig& nodes, std::uint32_t node, std::size_t event) const
{
    if (nodes.stateLocation == NodeConfig::StateLocation::RedisPerNode)
        return node == nodes.failingServer;
    return std::ranges::any_of(m_ruleKeys, [&](const traffic::KeyColumn& keys) {
        return getServerIndex(nodes, getKeyName(keys, event)) == nodes.failingServer;
    });
}

std::string RequestRouter::describeLevel(std::uint32_t node, std::string_view key) const
{
    if (!m_nodes)
        return {};
    const std::string nodeNumber = std::to_string(node + 1);
    if (m_nodes->stateLocation != NodeConfig::StateLocation::Shared)
        return formatMessage("level on node %1 of %2", nodeNumber, std::to_string(m_nodes->nodeCount));
    const std::string location = m_nodes->serverCount == 1
        ? formatMessage("level in Redis")
        : formatMessage("level in Redis %1 of %2", std::to_string(getServerIndex(*m_nodes, key) + 1),
                        std::to_string(m_nodes->serverCount));
    return m_nodes->skew == 0 ? location : formatMessage("%1, by node %2's clock", location, nodeNumber);
}

std::string RequestRouter::describeOutage() const
{
    if (!m_nodes || m_outage.getDuration() == 0)
        return {};
    const std::string server = m_nodes->serverCount == 1
        ? formatMessage("Redis")
        : formatMessage("Redis %1", std::to_string(m_nodes->failingServer + 1));
    if (m_nodes->onOutage == NodeConfig::OnOutage::Local)
        return formatMessage("%1 is down: local fallback", server);
    return m_nodes->onOutage == NodeConfig::OnOutage::FailOpen ? formatMessage("%1 is down: fail-open", server)
                                                               : formatMessage("%1 is down: fail-closed", server);
}

} // namespace sluice::analysis
