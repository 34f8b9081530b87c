#include "core/inspect/source/server_source.h"
#include "core/redis/hash_slots.h"
#include "core/redis_limiter/injector.h"
#include "core/traffic/generator.h"
#include "tests/core/faults/outages.h"
#include "tests/support/cluster.h"
#include "tests/support/inspection.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QSignalSpy>

namespace sluice::testing {
namespace {

constexpr const char* counterPolicy = "first-hit-window limit=5 window=1d";

inspect::ScanQuery makeCounterQuery()
{
    inspect::ScanQuery query = makeQuery();
    query.keyGlob = "rlflx:*";
    return query;
}

struct ScanFixture {
    /// The scan is throttled until finishScan().
    explicit ScanFixture(const QString& url)
        : client(redis::Endpoint::parse(url))
        , source((waitForConnection(client), client), 100)
    {
        scanner.start();
        waitUntil([this] { return scanner.buildResult().scannedKeyCount > 0; });
    }

    inspect::ScanResult finishScan()
    {
        client.getRateLimit().setPerSecond(0);
        waitUntil([this] { return !scanner.isRunning(); });
        return scanner.buildResult();
    }

    inspect::ScanResult rescan()
    {
        waitUntil([this] { return client.getState() == redis::Client::State::Ready; });
        scanner.start();
        return finishScan();
    }

    redis::Client client;
    inspect::ServerSource source;
    inspect::KeyClassifier classifier{makeCounterQuery()};
    inspect::KeyspaceScanner scanner{source, classifier, {}};
};

/// A long-running injection with unique keys, and a replay that is paused halfway.
struct WriteFixture {
    explicit WriteFixture(const QString& url)
        : client(redis::Endpoint::parse(url), redis::AccessMode::OwnKeys)
        , injection(
              (waitForConnection(client), client),
              traffic::generateTraffic("steady rate=200/s for=5m keys=60000").trace,
              std::array{Policy::parse(counterPolicy), Policy::parse("fixed-window limit=20 window=3660d key=global")},
              {"inject"})
        , replayRun(client, traffic::generateTraffic("random rate=1000/s for=1s keys=50").trace,
                    std::array{Policy::parse(counterPolicy)}, {"replay", redis_limiter::RunClock::Replayed})
    {
        replayRun.replayUpTo(500);
        waitUntil([this] { return replayRun.getDecidedCount() == 500 && injection.getDecidedCount() > 30; });
    }

    /// Returns the replay's error message, if any.
    QString finishReplay()
    {
        const QSignalSpy failed(&replayRun, &redis_limiter::RedisRun::failed);
        replayRun.replayUpTo(replayRun.getTrace().size());
        waitUntil([&] { return !failed.isEmpty() || replayRun.getDecidedCount() == replayRun.getTrace().size(); });
        return replayRun.getErrorMessage();
    }

    [[nodiscard]] bool hasOnlyCorrectOutcomes() const
    {
        const analysis::Replay redisReplay = replayRun.getReplays().front();
        return std::ranges::equal(
            redisReplay.outcomes,
            analysis::replayTrace(redisReplay.trace, redisReplay.getPolicy()).outcomes.first(redisReplay.size()),
            [](Outcome actual, Outcome expected) { return actual == expected || actual == Outcome::Error; });
    }

    /// Returns the number of requests sent.
    std::int64_t stopInjecting()
    {
        const std::size_t sent = injector->getStatistics().sentCount;
        delete injector;
        waitUntil([this] { return injection.getPendingCount() == 0; });
        return static_cast<std::int64_t>(sent);
    }

    redis::Client client;
    redis_limiter::RedisRun injection;
    redis_limiter::Injector* injector = new redis_limiter::Injector(injection);
    redis_limiter::RedisRun replayRun;
};

class CliProcess : public QProcess {
public:
    CliProcess(const QString& url, const QStringList& arguments)
    {
        start(getProgramPath("sluice-cli"), arguments + QStringList{"--json", "--redis", url});
    }

    /// The error must contain `cause` or, if the connection was lost before the cause was known, `address`.
    void verifyFailed(const QString& cause, const QString& address = "no address")
    {
        waitUntil([this] { return state() == NotRunning; });
        const QString errors = readAllStandardError();
        QVERIFY2(exitStatus() == NormalExit && exitCode() == 3, qPrintable(arguments().first() + ": " + errors));
        QVERIFY2(errors.contains(cause) || errors.contains(address), qPrintable(errors));
    }

    int countOutcomes()
    {
        const QJsonValue result = QJsonDocument::fromJson(readAllStandardOutput())["results"][0];
        int sum = 0;
        for (const char* name : {"allowed", "delayed", "rejected", "degraded", "errors"})
            sum += result[name].toInt();
        return sum;
    }
};

/// CLI commands, each blocked partway until the proxy resumes forwarding.
struct CliProcesses {
    CliProcesses(const QString& url, bool withInspect)
        : inject(url, {"inject", "--policy", counterPolicy, "--run", "cli", "--traffic", "steady rate=1000/s for=1s"})
        , replay(url, makeReplayArguments())
    {
        if (withInspect)
            inspect.emplace(url, QStringList{"inspect", "--watch", "1h"});
    }

    [[nodiscard]] QStringList makeReplayArguments() const
    {
        return {"replay", "--policy", counterPolicy,
                files.writeFile("a.csv", "time,key\n" + QByteArray("1,a\n").repeated(3000))};
    }

    TemporaryDirectory files;
    CliProcess inject;
    CliProcess replay;
    std::optional<CliProcess> inspect;
};

void verifyChargedOnce(const analysis::Replay& injected,
                       const std::function<redis::Reply(const redis::Command&)>& execute, const QByteArrayList& keys)
{
    for (std::size_t position = 0; position < injected.size(); ++position)
        QCOMPARE(injected.observedLevels[0][position], injected.outcomes[position] == Outcome::Error ? 0 : 1);
    QVERIFY(!keys.isEmpty());
    for (const QByteArray& key : keys)
        QVERIFY2(execute({"GET", key}).text.startsWith("1 ") && execute({"PTTL", key}).integer > 0, key);
}

void verifyChargedOnce(const WriteFixture& writer, Server& server)
{
    verifyChargedOnce(
        writer.injection.getReplays().front(),
        [&](const redis::Command& command) { return server.runCommand(command); },
        server.listKeys("sluice:inject-a:1:*"));
}

class FaultsTest : public QObject {
    Q_OBJECT
private slots:
    void init() { qputenv("SLUICE_TIMEOUT_MS", "60000"); }
    void cleanup() { qunsetenv("SLUICE_TIMEOUT_MS"); }

    void everyJobReportsOutageAndRecovers_data()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < getOutages().size(); ++index)
            QTest::newRow(getOutages()[index].name) << index;
    }

    void everyJobReportsOutageAndRecovers()
    {
        QFETCH(std::size_t, index);
        const Outage& outage = getOutages()[index];
        const bool stopsReads = outage.kind != Outage::Kind::WritesOnly;
        if (outage.kind == Outage::Kind::Timeout)
            qputenv("SLUICE_TIMEOUT_MS", "2000");
        ProxiedServer setup(outage.kind == Outage::Kind::Tls);
        const QString address = setup.proxy.getAddress();
        MonitorFixture fixture(redis::Endpoint::parse(setup.getUrl()), makeCounterQuery());
        fixture.monitor.selectClient("u1", inspect::KeyspaceScanner::Mode::Scan);
        fixture.waitForReading([](const inspect::ClientReading& reading) { return reading.status.used == 3; });
        ScanFixture scan(setup.getUrl());
        WriteFixture writer(setup.getUrl());
        setup.proxy.setForwardLimit([](const QByteArray&) { return 20'000; });
        CliProcesses commands(setup.getUrl(), stopsReads);
        waitUntil([&] { return setup.proxy.getHeldCount() >= (stopsReads ? 3 : 2); });

        outage.begin(setup);
        setup.proxy.resumeForwarding();
        CliProcess lateProcess(setup.getUrl(), commands.makeReplayArguments());
        const QString replayError = writer.finishReplay();
        QVERIFY2(replayError.contains(outage.cause) || replayError.contains(address), qPrintable(replayError));
        QVERIFY(writer.hasOnlyCorrectOutcomes());
        waitUntil([&] { return writer.injection.getErrorMessage().contains(outage.cause); });
        if (stopsReads) {
            waitUntil([&] {
                return fixture.state.errorMessage.contains(outage.cause) && !fixture.state.lanes.at(0).reading;
            });
            QVERIFY(fixture.state.lanes[0].timeline->isInGap(fixture.state.now));
            waitUntil([&] { return !scan.scanner.buildResult().errorMessage.isEmpty(); });
            QVERIFY(scan.finishScan().coverage < 1);
        } else {
            scan.finishScan();
            QCOMPARE(scan.rescan().clientCount, clientCount);
            fixture.waitForReading(
                [from = fixture.state.now](const inspect::ClientReading& reading) { return reading.readTime > from; });
        }
        const Micros outageTime = fixture.state.now;
        lateProcess.verifyFailed(outage.cause);
        commands.inject.verifyFailed(outage.cause, address);
        QCOMPARE(commands.inject.countOutcomes(), 1000);
        commands.replay.verifyFailed(outage.cause, address);
        QCOMPARE(commands.replay.countOutcomes(), 3000);
        if (commands.inspect)
            commands.inspect->verifyFailed(outage.cause, address);

        outage.end(setup);
        waitUntil([&] { return !setup.server->runCommand({"SET", "rlflx:u1", "7", "EX", "3600"}).isFailure(); });
        fixture.waitForReading([](const inspect::ClientReading& reading) { return reading.status.used == 7; });
        waitUntil([&] { return fixture.state.errorMessage.isEmpty() && writer.injection.getErrorMessage().isEmpty(); });
        QCOMPARE(fixture.state.lanes.at(0).timeline->isInGap(outageTime), stopsReads);
        const inspect::ScanResult scanResult = scan.rescan();
        QCOMPARE(scanResult.errorMessage, "");
        QCOMPARE(scanResult.clientCount, clientCount);

        const std::int64_t sent = writer.stopInjecting();
        for (const analysis::Replay& injected : writer.injection.getReplays())
            QCOMPARE(analysis::computeTotals(injected).outcomeCounts.getTotalCount(), sent);
        verifyChargedOnce(writer, *setup.server);
        const analysis::Timeline timeline = analysis::buildTimeline(writer.injection.getReplays().back(), 0, 0);
        QVERIFY(!timeline.gaps.empty() && !timeline.isInGap(timeline.getTimes().back()));
        const QSignalSpy closed(&writer.replayRun, &redis_limiter::RedisRun::closed);
        writer.replayRun.close(true);
        waitUntil([&] { return !closed.isEmpty(); });
        QCOMPARE(setup.server->listKeys("sluice:replay:*"), QByteArrayList());
    }

    void scriptFlushLosesNoRequests()
    {
        Server server;
        WriteFixture writer(server.getUrl());
        for (std::size_t count = 600; count <= 900; count += 100) {
            server.runCommand({"SCRIPT", "FLUSH"});
            writer.replayRun.replayUpTo(count);
        }
        QCOMPARE(writer.finishReplay(), "");
        QVERIFY(writer.hasOnlyCorrectOutcomes());
        waitUntil([&, before = writer.injection.getDecidedCount()] {
            return writer.injection.getDecidedCount() > before + 10;
        });
        const std::int64_t sent = writer.stopInjecting();
        QCOMPARE(analysis::computeTotals(writer.injection.getReplays().front()).outcomeCounts[Outcome::Allow], sent);
        verifyChargedOnce(writer, server);
        QVERIFY(server.runCommand({"INFO", "errorstats"}).text.contains("NOSCRIPT"));
    }

    void restartBetweenCommandsIsDetected()
    {
        ProxiedServer setup(false);
        WriteFixture writer(setup.getUrl());
        const auto client = connectClient(setup.getUrl());
        inspect::ServerSource source(*client);
        const auto cursor = std::make_shared<inspect::KeySource::Cursor>();
        const auto scanNextPage = [&] {
            std::optional<QString> outcome;
            source.scanKeys(cursor, {}, this,
                            [&](const auto&, const QString& errorMessage) { outcome = errorMessage; });
            waitUntil([&] { return outcome.has_value(); });
            return outcome.value_or("");
        };
        QCOMPARE(scanNextPage(), "");
        const QSignalSpy lost(client.get(), &redis::Client::connectionLost);
        setup.startServer();
        waitUntil([&] {
            return !lost.isEmpty() && client->getErrorMessage().isEmpty() && writer.client.getErrorMessage().isEmpty();
        });
        VERIFY_CONTAINS(scanNextPage(), "Lost the connection");
        VERIFY_CONTAINS(writer.finishReplay(), "is missing from Redis");
        QVERIFY(writer.hasOnlyCorrectOutcomes());
    }

    void clusterNodeFailureIsReportedAndOtherNodesContinue()
    {
        Cluster cluster;
        for (int number = 1; number <= clientCount; ++number)
            cluster.runCommand({"SET", "rlflx:u" + QByteArray::number(number), "3", "EX", "3600"});
        const std::size_t failedNode = cluster.getSlotOwner(redis::computeSlot("rlflx:u1"));
        const QString url = "redis://" + cluster.getAddress((failedNode + 1) % Cluster::primaryCount);
        const QString address = cluster.getAddress(failedNode);
        MonitorFixture fixture(redis::Endpoint::parse(url), makeCounterQuery());
        fixture.monitor.selectClient("u1", inspect::KeyspaceScanner::Mode::Scan);
        fixture.waitForReading([](const inspect::ClientReading&) { return true; });
        ScanFixture scan(url);
        WriteFixture writer(url);

        cluster.getNode(failedNode).crash();
        waitUntil([&] { return writer.injection.getErrorMessage().contains(address); });
        VERIFY_CONTAINS(writer.finishReplay(), address);
        QVERIFY(writer.hasOnlyCorrectOutcomes());
        VERIFY_CONTAINS(scan.finishScan().errorMessage, address);
        waitUntil([&] { return fixture.state.errorMessage.contains(address) && !fixture.state.lanes.at(0).reading; });
        CliProcess(url, {"inspect"}).verifyFailed(address);
        const auto countAllowed = [&] {
            return analysis::computeTotals(writer.injection.getReplays().front()).outcomeCounts[Outcome::Allow];
        };
        waitUntil([&, before = countAllowed()] { return countAllowed() > before; });
        const std::int64_t sent = writer.stopInjecting();
        QCOMPARE(analysis::computeTotals(writer.injection.getReplays().front()).outcomeCounts.getTotalCount(), sent);
        Server& healthyNode = cluster.getNode((failedNode + 1) % Cluster::primaryCount);
        verifyChargedOnce(
            writer.injection.getReplays().front(),
            [&](const redis::Command& command) { return healthyNode.runCommand(command); },
            healthyNode.listKeys("sluice:inject-a:{*}:1:*"));
    }

    void keyChangedBetweenReadsIsSkipped_data()
    {
        QTest::addColumn<QByteArray>("change");
        QTest::newRow("vanishes") << QByteArray("redis.call('DEL', KEYS[1])");
        QTest::newRow("becomes a list") << QByteArray("redis.call('DEL', KEYS[1]) redis.call('RPUSH', KEYS[1], 'x')");
        QTest::newRow("becomes a set") << QByteArray("redis.call('DEL', KEYS[1]) redis.call('SADD', KEYS[1], 'x')");
    }

    void keyChangedBetweenReadsIsSkipped()
    {
        QFETCH(QByteArray, change);
        const quint16 port = findFreePort();
        Server server(makePortSettings(port));
        server.runCommand({"SET", "rlflx:ann", "9", "EX", "600"});
        server.runCommand({"SET", "rlflx:bob", "2", "EX", "600"});
        Proxy proxy(port);
        proxy.setForwardLimit([](const QByteArray& sent) { return sent.indexOf("GETRANGE\r\n$9\r\nrlflx:ann"); });
        const auto client = connectClient(proxy.getAddress());
        inspect::ServerSource source(*client);
        inspect::KeyClassifier classifier(makeQuery());
        inspect::KeyspaceScanner scanner(source, classifier, {});
        scanner.start();
        waitUntil([&] { return proxy.getHeldCount() == 1 && listExecutedCommands(server).contains("pttl"); });
        server.runCommand({"EVAL", change, "1", "rlflx:ann"});
        proxy.resumeForwarding();
        waitUntil([&] { return !scanner.isRunning(); });
        QCOMPARE(scanner.buildResult().errorMessage, "");
        QCOMPARE(formatReadings(scanner.buildResult()), QStringList{"bob 2 ? ?"});
    }
};

SLUICE_TEST(FaultsTest);

} // namespace
} // namespace sluice::testing

#include "faults_test.moc"
