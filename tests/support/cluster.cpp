#include "tests/support/cluster.h"

#include "core/redis/hash_slots.h"

namespace sluice::testing {
namespace {

redis::Reply runOrAbort(Server& server, const redis::Command& command)
{
    redis::Reply reply = server.runCommand(command);
    if (reply.isFailure())
        qFatal("%s %s: %s", command[0].constData(), command.back().constData(), reply.text.constData());
    return reply;
}

void waitForReplyText(Server& server, const redis::Command& command, const QByteArray& expectedText)
{
    waitUntil([&] { return server.runCommand(command).text.contains(expectedText); });
}

} // namespace

Cluster::Cluster(QStringList settings, AnnounceMode announceMode)
    : m_settings(std::move(settings))
    , m_announceMode(announceMode)
{
    for (std::size_t index = 0; index < primaryCount; ++index) {
        Server& server = *m_nodes.emplace_back(startNode()).server;
        const std::size_t first = m_slotOwners.size();
        m_slotOwners.resize(redis::slotCount * (index + 1) / primaryCount, index);
        runOrAbort(
            server,
            {"CLUSTER", "ADDSLOTSRANGE", QByteArray::number(first), QByteArray::number(m_slotOwners.size() - 1)});
        runOrAbort(server, {"CLUSTER", "SET-CONFIG-EPOCH", QByteArray::number(index + 1)});
    }
    for (std::size_t index = 0; index < primaryCount; ++index)
        meetNode(m_nodes[index], m_nodes[(index + 1) % primaryCount]);
    for (const Node& node : m_nodes) {
        waitForReplyText(*node.server, {"CLUSTER", "INFO"}, "cluster_state:ok");
        for (const Node& other : m_nodes)
            waitForReplyText(*node.server, {"CLUSTER", "NODES"}, formatLoopback(other.announcedPort).toUtf8() + '@');
    }
}

Cluster::Node Cluster::startNode() const
{
    Node node{.port = findFreePort(), .busPort = findFreePort()};
    node.announcedPort = m_announceMode == AnnounceMode::RealPorts ? node.port : findFreePort();
    const QStringList clusterSettings{
        "--cluster-enabled",          "yes",       "--cluster-port",          QString::number(node.busPort),
        "--cluster-announce-ip",      "127.0.0.1", "--cluster-announce-port", QString::number(node.announcedPort),
        "--repl-diskless-sync-delay", "0"};
    node.server = std::make_unique<Server>(makePortSettings(node.port) + clusterSettings + m_settings);
    node.id = runOrAbort(*node.server, {"CLUSTER", "MYID"}).text;
    return node;
}

void Cluster::meetNode(const Node& source, const Node& other)
{
    runOrAbort(*source.server,
               {"CLUSTER", "MEET", "127.0.0.1", QByteArray::number(other.port), QByteArray::number(other.busPort)});
}

redis::Reply Cluster::runCommand(const redis::Command& command) const
{
    return getNode(getSlotOwner(redis::computeSlot(command.at(1)))).runCommand(command);
}

void Cluster::runOnAllNodes(const redis::Command& command)
{
    for (const Node& node : m_nodes)
        runOrAbort(*node.server, command);
}

QByteArrayList Cluster::listKeys(const QByteArray& pattern)
{
    QByteArrayList names;
    for (const Node& node : m_nodes)
        names << node.server->listKeys(pattern);
    std::ranges::sort(names);
    return names;
}

void Cluster::beginMigration(std::uint16_t slot, std::size_t to)
{
    runOrAbort(getNode(to),
               {"CLUSTER", "SETSLOT", QByteArray::number(slot), "IMPORTING", m_nodes[getSlotOwner(slot)].id});
    runOrAbort(getNode(getSlotOwner(slot)),
               {"CLUSTER", "SETSLOT", QByteArray::number(slot), "MIGRATING", m_nodes[to].id});
}

void Cluster::migrateKeys(std::uint16_t slot, std::size_t to, int maxKeys)
{
    Server& from = getNode(getSlotOwner(slot));
    const redis::Reply names =
        runOrAbort(from, {"CLUSTER", "GETKEYSINSLOT", QByteArray::number(slot), QByteArray::number(maxKeys)});
    redis::Command migrate{"MIGRATE", "127.0.0.1", QByteArray::number(m_nodes[to].port), "", "0", "60000", "KEYS"};
    std::ranges::transform(names.items, std::back_inserter(migrate), &redis::Reply::text);
    if (!names.items.empty())
        runOrAbort(from, migrate);
}

void Cluster::endMigration(std::uint16_t slot, std::size_t to)
{
    migrateKeys(slot, to);
    for (std::size_t step = 0; step < primaryCount; ++step)
        runOrAbort(getNode((to + step) % primaryCount),
                   {"CLUSTER", "SETSLOT", QByteArray::number(slot), "NODE", m_nodes[to].id});
    m_slotOwners[slot] = to;
}

void Cluster::failOver(std::size_t index)
{
    Node replica = startNode();
    for (const Node& node : m_nodes)
        meetNode(replica, node);
    for (const Node& node : m_nodes) {
        waitForReplyText(*replica.server, {"CLUSTER", "NODES"}, node.id);
        waitForReplyText(*node.server, {"CLUSTER", "NODES"}, replica.id);
    }
    runOrAbort(*replica.server, {"CLUSTER", "REPLICATE", m_nodes[index].id});
    waitForReplyText(*replica.server, {"INFO", "replication"}, "master_link_status:up");
    getNode(index).crash();
    runOrAbort(*replica.server, {"CLUSTER", "FAILOVER", "TAKEOVER"});
    waitForReplyText(*replica.server, {"CLUSTER", "INFO"}, "cluster_state:ok");
    m_nodes[index] = std::move(replica);
}

} // namespace sluice::testing
