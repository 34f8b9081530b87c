#include "core/redis/hash_slots.h"
#include "core/redis_limiter/injector.h"
#include "core/traffic/generator.h"
#include "tests/support/cluster.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QSignalSpy>

#include <numeric>

namespace sluice::testing {
namespace {

using namespace redis;

QByteArray makeKeyInSlot(std::uint16_t slot)
{
    return '{' + findTagForSlot(slot) + '}';
}

QStringList sortStrings(QStringList texts)
{
    texts.sort();
    return texts;
}

std::int64_t countKeys(Client& client)
{
    std::int64_t count = 0;
    for (const QString& primary : QStringList(client.getPrimaries()))
        count += sendToPrimary(client, primary, {"DBSIZE"}).integer;
    return count;
}

void addReadOnlyUser(Cluster& cluster)
{
    cluster.runOnAllNodes(
        {"ACL", "SETUSER", "ann", "on", ">word", "~*", "-@all", "+@read", "+@connection", "-@dangerous"});
}

void closeRun(redis_limiter::RedisRun& run)
{
    const QSignalSpy closed(&run, &redis_limiter::RedisRun::closed);
    run.close(true);
    waitUntil([&] { return !closed.isEmpty(); });
    QCOMPARE(closed[0][0], true);
}

class ClusterTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Cluster> m_cluster;

    QByteArray collectInfo(const QByteArray& section)
    {
        QByteArray result;
        for (std::size_t index = 0; index < Cluster::primaryCount; ++index)
            result += m_cluster->getNode(index).runCommand({"INFO", section}).text;
        return result;
    }

    /// Migrates the slot of `client`'s keys to the next primary, calling `sendLoad` at each step.
    void migrateClientSlot(std::string_view client, const std::function<void()>& sendLoad)
    {
        const std::uint16_t slot = computeSlot(redis_limiter::getHashTag(redis_limiter::computeHashTagIndex(client)));
        const std::size_t to = (m_cluster->getSlotOwner(slot) + 1) % Cluster::primaryCount;
        sendLoad();
        m_cluster->beginMigration(slot, to);
        m_cluster->runOnAllNodes({"CONFIG", "RESETSTAT"});
        sendLoad();
        m_cluster->migrateKeys(slot, to, 1);
        sendLoad();
        waitUntil([&] { return collectInfo("errorstats").contains("TRYAGAIN"); });
        m_cluster->migrateKeys(slot, to);
        m_cluster->getNode(to).runCommand({"SCRIPT", "FLUSH"});
        sendLoad();
        waitUntil([&] { return collectInfo("errorstats").contains("errorstat_ASK"); });
        m_cluster->endMigration(slot, to);
        sendLoad();
    }

private slots:
    void initTestCase()
    {
        m_cluster = std::make_unique<Cluster>();
        addReadOnlyUser(*m_cluster);
    }

    void init()
    {
        m_cluster->runOnAllNodes({"FLUSHALL"});
        m_cluster->runOnAllNodes({"CONFIG", "RESETSTAT"});
    }

    void slotsMatchServer()
    {
        for (const QByteArray& key :
             QByteArrayList{"", "123456789", "a{b}c", "{}a", "a{}{b}", "a{{b}}", "}{a", "{a}{b}",
                            QByteArray("u:\0\x92\xFF", 5), findTagForSlot(0), findTagForSlot(16383)})
            QCOMPARE(computeSlot(key), m_cluster->getNode(0).runCommand({"CLUSTER", "KEYSLOT", key}).integer);
        QCOMPARE(computeSlot(findTagForSlot(16383)), 16383);
    }

    void isDetectedFromAnyNodeAndRoutedWithoutRedirections()
    {
        for (int i = 0; i < 60; ++i)
            m_cluster->runCommand({"SET", QByteArray::number(i), QByteArray::number(i)});
        for (const QString& seed : {m_cluster->getAddress(1), m_cluster->getNode(2).getUrl()}) {
            const auto client = connectClient(seed, AccessMode::ReadOnly);
            QCOMPARE(client->getPrimaries(),
                     sortStrings({m_cluster->getAddress(0), m_cluster->getAddress(1), m_cluster->getAddress(2)}));
            QCOMPARE(client->getWarnings(), QStringList());
            QCOMPARE(countKeys(*client), 60);
            for (int i = 0; i < 60; ++i)
                QCOMPARE(sendCommand(*client, {"GET", QByteArray::number(i)}).text.toInt(), i);
            QVERIFY(sendCommand(*client, {"TIME"}).parseTime());
            VERIFY_CONTAINS(sendToPrimary(*client, client->getPrimaries().first(), {"FLUSHALL"}).getErrorMessage(),
                            "read-only");
        }
        QVERIFY(!collectInfo("errorstats").contains("MOVED"));
        VERIFY_CONTAINS(getConnectError(m_cluster->getUrl() + "/1"), "cannot select database 1");
    }

    void readFollowsSlotMigration()
    {
        const auto client = connectClient(m_cluster->getUrl());
        m_cluster->runCommand({"SET", makeKeyInSlot(7), "v"});
        m_cluster->beginMigration(7, 1);
        m_cluster->migrateKeys(7, 1);
        QCOMPARE(sendCommand(*client, {"GET", makeKeyInSlot(7)}).text, "v");
        m_cluster->endMigration(7, 1);
        QCOMPARE(sendCommand(*client, {"GET", makeKeyInSlot(7)}).text, "v");
        QCOMPARE(sendCommand(*client, {"GET", makeKeyInSlot(7)}).text, "v");
        VERIFY_CONTAINS(collectInfo("errorstats"), "errorstat_ASK:count=1\r");
        VERIFY_CONTAINS(collectInfo("errorstats"), "errorstat_MOVED:count=1\r");
    }

    void redirectionLoopFails()
    {
        const auto client =
            connectClient(m_cluster->getUrl() + "?map=" + m_cluster->getAddress(2) + '=' + m_cluster->getAddress(1));
        VERIFY_CONTAINS(sendCommand(*client, {"GET", makeKeyInSlot(16000)}).getErrorMessage(), "redirect in a loop");
    }

    void replayDuringReshardMatchesInProcess()
    {
        const traffic::Trace trace = traffic::generateTraffic("steady rate=4000/s for=5s keys=100").trace;
        const std::array policies{Policy::parse("token-bucket rate=7/s burst=5"),
                                  Policy::parse("queue-counter limit=3 window=100ms")};
        const auto client = connectClient(m_cluster->getUrl());
        redis_limiter::RedisRun run(*client, trace, policies, {"moving", redis_limiter::RunClock::Replayed});
        std::size_t target = 2000;
        run.replayUpTo(target);
        waitUntil([&] { return run.getDecidedCount() == target; });
        for (std::size_t index = 0; index < Cluster::primaryCount; ++index)
            QVERIFY(!m_cluster->getNode(index).listKeys("sluice:moving-a:{*}:1:*").isEmpty());
        QCOMPARE(m_cluster->runCommand({"HGET", "sluice:moving-a:meta", "format"}).text, "1");
        for (const KeyId key : {0U, 1U, 2U})
            migrateClientSlot((*trace.getPrimaryKeyColumn().names)[key], [&] { run.replayUpTo(target += 1200); });
        waitUntil([&] { return run.getDecidedCount() == trace.size() || !run.getErrorMessage().isEmpty(); });
        QCOMPARE(run.getErrorMessage(), "");
        for (std::size_t index = 0; index < policies.size(); ++index) {
            const analysis::Replay expected = analysis::replayTrace(trace, policies[index]);
            QVERIFY(analysis::computeTotals(expected).outcomeCounts.getRefusedCount() > 0);
            QVERIFY(std::ranges::equal(run.getReplays()[index].outcomes, expected.outcomes));
        }
        QCOMPARE(run.getWarnings(), QStringList());
        closeRun(run);
        QCOMPARE(m_cluster->listKeys(), QByteArrayList());
    }

    void injectionDuringReshardChargesOnceInOrder()
    {
        const traffic::Trace trace = traffic::generateTraffic("steady rate=3000/s for=1s keys=20").trace;
        const std::array policy{Policy::parse("sliding-log limit=100 window=1d")};
        const auto client = connectClient(m_cluster->getUrl());
        redis_limiter::RedisRun run(*client, trace, policy, {"shared"});
        const QSignalSpy opened(&run, &redis_limiter::RedisRun::opened);
        waitUntil([&] { return !opened.isEmpty(); });
        traffic::EventIndex next = 0;
        const auto sendLoad = [&] {
            for (int i = 0; i < 300; ++i)
                run.send(std::array{next++});
        };
        migrateClientSlot((*trace.getPrimaryKeyColumn().names)[0], sendLoad);
        migrateClientSlot((*trace.getPrimaryKeyColumn().names)[1], sendLoad);
        waitUntil([&] { return run.getPendingCount() == 0; });

        const analysis::Replay expected = analysis::replayTrace(trace, policy.front());
        const analysis::Replay observed = run.getReplays().front();
        std::map<KeyId, Level> counts;
        QCOMPARE(observed.events.size(), trace.size());
        for (std::size_t position = 0; position < trace.size(); ++position) {
            const traffic::EventIndex event = observed.events[position];
            QCOMPARE(observed.outcomes[position], expected.outcomes[event]);
            QCOMPARE(observed.observedLevels.front()[position],
                     std::min<Level>(100, ++counts[trace.getPrimaryKeyColumn().ids[event]]));
        }

        // A process that starts after the reshard uses the same keys, so its requests are rejected.
        const ProcessResult other =
            runProgram(getProgramPath("sluice-cli"),
                       {"inject", "--redis", m_cluster->getAddress(2), "--run", "shared", "--json", "--policy",
                        "sliding-log limit=100 window=1d", "--traffic", "steady rate=3000/s for=20ms keys=20"});
        QCOMPARE(other.errorOutput, "");
        QCOMPARE(QJsonDocument::fromJson(other.output)["rejected"].toInt(), 60);
    }

    void policyChangeIsRecordedAfterEarlierReplies()
    {
        const traffic::Trace trace = traffic::generateTraffic("steady rate=100/s for=1s keys=50").trace;
        const auto client = connectClient(m_cluster->getUrl());
        redis_limiter::RedisRun run(*client, trace, std::array{Policy::parse("token-bucket rate=1/d burst=5")},
                                    {"retuned"});
        const QSignalSpy opened(&run, &redis_limiter::RedisRun::opened);
        waitUntil([&] { return !opened.isEmpty(); });
        std::vector<traffic::EventIndex> events(100);
        std::iota(events.begin(), events.end(), 0);
        m_cluster->getNode(0).runCommand({"CLIENT", "PAUSE", "60000", "WRITE"});
        run.send(std::span(events).first(50));
        run.retune(0, Policy::parse("token-bucket rate=1/d burst=1"));
        run.send(std::span(events).last(50));
        waitUntil([&] { return run.getDecidedCount() > 0; });
        m_cluster->getNode(0).runCommand({"CLIENT", "UNPAUSE"});
        waitUntil([&] { return run.getPendingCount() == 0; });
        const analysis::Replay observed = run.getReplays().front();
        for (std::size_t position = 0; position < events.size(); ++position)
            QCOMPARE(observed.events[position] < 50, position < 50);
        QCOMPARE(run.getErrorMessage(), "");
    }

    void rulesWithDifferentKeysUseOneTagAndWarn()
    {
        const TemporaryDirectory directory;
        const QStringList arguments{
            "replay", directory.writeFile("a.csv", "time,key,path\n1,ann,/a\n1,bob,/a\n1,cy,/a\n1,ann,/b\n1,dee,/b\n"),
            "--decisions", "--policy", "fixed-window limit=1 window=1m and fixed-window limit=2 window=1m key=path"};
        const ProcessResult result =
            runProgram(getProgramPath("sluice-cli"), arguments + QStringList{"--redis", m_cluster->getUrl()});
        VERIFY_CONTAINS(result.errorOutput, "share one hash tag");
        QCOMPARE(result.exitCode, 0);
        QCOMPARE(result.output, runProgram(getProgramPath("sluice-cli"), arguments).output);
        QCOMPARE(m_cluster->listKeys(), QByteArrayList());
    }

    void restrictedUserDiscoversNodesFromRedirections()
    {
        // Slots near range boundaries, which probing only approximates.
        std::vector<std::uint16_t> used{0, 7, 5460, 5461, 5462, 10921, 10922, 10923, 16383};
        for (const std::uint16_t slot : used)
            m_cluster->runCommand({"SET", makeKeyInSlot(slot), "v"});
        // Over a Unix socket, the seed has an address that no other node knows.
        for (const QString& seed : {"redis://" + m_cluster->getAddress(0), m_cluster->getNode(1).getUrl()}) {
            const auto client = connectClient(QString(seed).replace("://", "://ann:word@"), AccessMode::ReadOnly);
            VERIFY_CONTAINS(client->getWarnings().join(' '), "may not list the cluster's nodes");
            QCOMPARE(countKeys(*client), std::ssize(used));
            for (const std::uint16_t slot : used)
                QCOMPARE(sendCommand(*client, {"GET", makeKeyInSlot(slot)}).text, "v");
            QCOMPARE(client->getPrimaries().size(), 3);
        }
        QCOMPARE(m_cluster->listKeys().size(), std::ssize(used));
    }

    void followsFailover()
    {
        const auto client = connectClient(m_cluster->getUrl());
        const auto restricted = connectClient("redis://ann:word@" + m_cluster->getAddress(1));
        m_cluster->runCommand({"SET", makeKeyInSlot(0), "v"});
        const QString oldPrimary = m_cluster->getAddress(0);
        m_cluster->failOver(0);
        addReadOnlyUser(*m_cluster);
        for (Client* current : {client.get(), restricted.get()}) {
            waitUntil([&] {
                return sendCommand(*current, {"GET", makeKeyInSlot(0)}).text == "v"
                    && !current->getPrimaries().contains(oldPrimary);
            });
            QVERIFY(current->getPrimaries().contains(m_cluster->getAddress(0)));
            VERIFY_CONTAINS(sendToPrimary(*current, oldPrimary, {"DBSIZE"}).getErrorMessage(), "no longer a primary");
        }
        QCOMPARE(client->getWarnings(), QStringList());
    }

    void nodesBehindNatAreReportedUntilMapped()
    {
        Cluster natCluster({"--rename-command", "CONFIG", ""}, Cluster::AnnounceMode::ClosedPorts);
        addReadOnlyUser(natCluster);
        for (const std::uint16_t slot : {0, 8000, 16000})
            natCluster.runCommand({"SET", makeKeyInSlot(slot), "v"});
        const QString map = "?map=" + natCluster.getAnnouncedAddress(1) + '=' + natCluster.getAddress(1) + ','
            + natCluster.getAnnouncedAddress(2) + '=' + natCluster.getAddress(2);
        for (const QString login : {"redis://", "redis://ann:word@"}) {
            const auto partial = connectClient(login + natCluster.getAddress(0));
            const QString notes = partial->getWarnings().join(' ');
            QVERIFY2(notes.contains(natCluster.getAnnouncedAddress(1))
                         && notes.contains(natCluster.getAnnouncedAddress(2)) && notes.contains("map="),
                     qPrintable(notes));
            QCOMPARE(sendCommand(*partial, {"GET", makeKeyInSlot(0)}).text, "v");
            VERIFY_CONTAINS(sendCommand(*partial, {"GET", makeKeyInSlot(8000)}).getErrorMessage(),
                            natCluster.getAnnouncedAddress(1));
            QCOMPARE(sendToPrimary(*partial, natCluster.getAnnouncedAddress(2), {"DBSIZE"}).type, Reply::Type::Lost);

            const auto mapped = connectClient(login + natCluster.getAddress(0) + map);
            QVERIFY(!mapped->getWarnings().join(' ').contains("are unreachable"));
            QCOMPARE(countKeys(*mapped), 3);
            QCOMPARE(sendCommand(*mapped, {"GET", makeKeyInSlot(16000)}).text, "v");
        }
    }
};

SLUICE_TEST(ClusterTest);

} // namespace
} // namespace sluice::testing

#include "cluster_test.moc"
