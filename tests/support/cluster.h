#pragma once

#include "tests/support/server.h"

namespace sluice::testing {

/// A real cluster of three primaries on loopback ports. It takes two seconds to form, so share it between tests.
class Cluster {
public:
    static constexpr std::size_t primaryCount = 3;

    enum class AnnounceMode : std::uint8_t {
        RealPorts,
        /// Simulates NAT: nothing listens on the announced ports.
        ClosedPorts,
    };

    /// `settings` apply to every node.
    explicit Cluster(QStringList settings = {}, AnnounceMode announceMode = AnnounceMode::RealPorts);

    /// The URL of the first node.
    [[nodiscard]] QString getUrl() const { return "redis://" + getAddress(0); }
    [[nodiscard]] QString getAddress(std::size_t index) const { return formatLoopback(m_nodes.at(index).port); }
    [[nodiscard]] QString getAnnouncedAddress(std::size_t index) const
    {
        return formatLoopback(m_nodes.at(index).announcedPort);
    }
    [[nodiscard]] Server& getNode(std::size_t index) const { return *m_nodes.at(index).server; }
    /// Runs `command` on the node that owns the key in its first argument.
    redis::Reply runCommand(const redis::Command& command) const;
    void runOnAllNodes(const redis::Command& command);
    /// The sorted keys of all primaries.
    QByteArrayList listKeys(const QByteArray& pattern = "*");
    [[nodiscard]] std::size_t getSlotOwner(std::uint16_t slot) const { return m_slotOwners.at(slot); }

    /// The three steps of a slot migration.
    void beginMigration(std::uint16_t slot, std::size_t to);
    void migrateKeys(std::uint16_t slot, std::size_t to, int maxKeys = 1'000'000);
    void endMigration(std::uint16_t slot, std::size_t to);

    /// Adds a replica to the primary at `index`, kills the primary, and promotes the replica, which takes that index.
    void failOver(std::size_t index);

private:
    struct Node {
        quint16 port = 0;
        quint16 announcedPort = 0;
        quint16 busPort = 0;
        std::unique_ptr<Server> server;
        QByteArray id;
    };

    [[nodiscard]] Node startNode() const;
    static void meetNode(const Node& source, const Node& other);

    QStringList m_settings;
    AnnounceMode m_announceMode;
    std::vector<Node> m_nodes;
    std::vector<std::size_t> m_slotOwners;
};

} // namespace sluice::testing
