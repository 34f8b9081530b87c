#include "core/redis/topology.h"

#include "core/redis/command_allowlist.h"
#include "core/redis/hash_slots.h"

#include <set>

namespace sluice::redis {
namespace {

using TopologyCallback = std::function<void(const Topology&)>;

Topology makeUnknownTopology(const Reply& reply)
{
    return {.errorMessage = reply.getErrorMessage()};
}

Topology parseClusterSlots(const Reply& listing, const QByteArray& ownId, const ServerAddress& queried)
{
    Topology topology{Topology::Kind::Listed, {}, queried};
    for (const Reply& range : listing.items) {
        if (range.items.size() < 3 || range.items[2].items.size() < 2)
            continue;
        const std::int64_t first = range.items[0].integer;
        const std::int64_t last = range.items[1].integer;
        const std::vector<Reply>& node = range.items[2].items;
        const bool isSelf = node.size() > 2 && node[2].text == ownId;
        auto primary = ServerAddress::fromAnnounced(node[0].text, node[1].integer, queried);
        // The node that answered is reachable even if its endpoint is "?".
        if (!primary && isSelf)
            primary = queried;
        if (!primary || first < 0 || first > last || last >= slotCount)
            continue;
        topology.ranges.push_back({static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(last), *primary});
        if (isSelf)
            topology.self = *primary;
    }
    return topology;
}

/// Reads a nonexistent key in sampled slots. Each reply is assumed to apply up to the next sampled slot.
class SlotProber : public QObject {
public:
    SlotProber(Connection& connection, CommandRateLimit& rateLimit, Topology initial,
               std::set<std::uint16_t> probeSlots, TopologyCallback done)
        : QObject(&connection)
        , m_connection(connection)
        , m_rateLimit(rateLimit)
        , m_topology(std::move(initial))
        , m_probeSlots(std::move(probeSlots))
        , m_done(std::move(done))
    {
        for (std::uint16_t slot = 0; slot < slotCount; slot += Topology::probeSpacing)
            m_probeSlots.insert(slot);
        connect(&connection, &Connection::failed, this, [this] { finish({}); });
        scheduleBatch();
    }

private:
    void scheduleBatch()
    {
        using std::chrono::milliseconds;
        const std::size_t count = std::min(m_rateLimit.getBatchSize(), m_probeSlots.size());
        const auto waitTime = std::chrono::ceil<milliseconds>(m_rateLimit.getWaitTime());
        const auto pauseTime = std::chrono::ceil<milliseconds>(2 * m_rateLimit.recordCommands(count));
        QTimer::singleShot(waitTime, Qt::PreciseTimer, this, [this, count, pauseTime] {
            for (std::size_t sent = 0; sent < count; ++sent)
                probeNextSlot();
            if (!m_probeSlots.empty())
                QTimer::singleShot(pauseTime, Qt::PreciseTimer, this, [this] { scheduleBatch(); });
        });
    }

    void probeNextSlot()
    {
        const std::uint16_t first = m_probeSlots.extract(m_probeSlots.begin()).value();
        const auto last = static_cast<std::uint16_t>((m_probeSlots.empty() ? slotCount : *m_probeSlots.begin()) - 1);
        m_connection.send(
            {"PTTL", ownKeyPrefix + ("probe{" + findTagForSlot(first) + '}')},
            Request{this, [this, first, last](const Reply& reply) { handleProbeReply(first, last, reply); }});
    }

    void handleProbeReply(std::uint16_t first, std::uint16_t last, const Reply& reply)
    {
        const auto redirection = Redirection::fromReply(reply, m_topology.self);
        if (redirection)
            m_topology.kind = Topology::Kind::Probed;
        if (redirection || !reply.isFailure())
            m_topology.ranges.push_back(
                {first, last, redirection && redirection->isPermanent ? redirection->target : m_topology.self});
        if (last == slotCount - 1)
            finish(m_topology);
    }

    void finish(const Topology& topology)
    {
        deleteLater();
        if (const TopologyCallback done = std::exchange(m_done, nullptr))
            done(topology);
    }

    Connection& m_connection;
    CommandRateLimit& m_rateLimit;
    Topology m_topology;
    std::set<std::uint16_t> m_probeSlots;
    TopologyCallback m_done;
};

} // namespace

std::optional<Redirection> Redirection::fromReply(const Reply& reply, const ServerAddress& queried)
{
    const bool isPermanent = reply.isError("MOVED ");
    if (!isPermanent && !reply.isError("ASK "))
        return std::nullopt;
    const QByteArrayList words = reply.text.split(' ');
    const QByteArray location = words.value(2);
    const qsizetype colon = location.lastIndexOf(':');
    const auto target = ServerAddress::fromAnnounced(location.left(colon), location.mid(colon + 1).toInt(), queried);
    if (!target || words[1].toUInt() >= slotCount)
        return std::nullopt;
    return Redirection{isPermanent, *target};
}

void discoverTopology(Connection& connection, CommandRateLimit& rateLimit, const ServerAddress& queried,
                      const std::vector<std::uint16_t>& extraSlots, const TopologyCallback& done)
{
    rateLimit.recordCommands(2);
    connection.send({"CLUSTER", "SLOTS"}, [&connection, &rateLimit, queried, extraSlots, done](const Reply& listing) {
        if (listing.isError("ERR This instance has cluster support disabled")) {
            done({Topology::Kind::Standalone});
        } else if (listing.type == Reply::Type::Array) {
            connection.send({"CLUSTER", "MYID"}, [listing, queried, done](const Reply& id) {
                done(id.type == Reply::Type::Lost ? makeUnknownTopology(id)
                                                  : parseClusterSlots(listing, id.text, queried));
            });
        } else if (listing.isFailure() && !listing.isPermanentError()) {
            done(makeUnknownTopology(listing));
        } else {
            // An ACL cannot deny HELLO.
            connection.send({"HELLO", "2"}, [&connection, &rateLimit, queried, extraSlots, done](const Reply& hello) {
                const QByteArray mode = hello.findField("mode");
                const auto kind = mode == "cluster" ? Topology::Kind::Probed : Topology::Kind::Standalone;
                if (hello.type == Reply::Type::Lost)
                    done(makeUnknownTopology(hello));
                else if (mode == "standalone")
                    done({kind});
                else
                    new SlotProber(connection, rateLimit, {kind, {}, queried}, {extraSlots.begin(), extraSlots.end()},
                                   done);
            });
        }
    });
}

} // namespace sluice::redis
