#include "core/analysis/state_reconstructor.h"
#include "core/redis_limiter/injector.h"
#include "core/traffic/generator.h"
#include "tests/support/inspection.h"
#include "tests/support/request_sequence.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

#include <QSignalSpy>

namespace sluice::testing {
namespace {

using namespace std::chrono_literals;

/// A policy for `algorithm` that allows exactly `limit` requests within the duration of a test.
std::string makeSlowPolicy(const Algorithm& algorithm, int limit)
{
    const std::string& name = algorithm.schema.name;
    if (name == "nginx")
        return "nginx rate=1r/m nodelay burst=" + std::to_string(limit - 1);
    if (name == "gcra")
        return "gcra rate=1/30d max-burst=" + std::to_string(limit - 1);
    if (algorithm.windowKind == WindowKind::None)
        return name + " rate=1/30d " + algorithm.schema.settings[1].name + "=" + std::to_string(limit);
    return name + " window=3660d limit=" + std::to_string(limit) + (name == "sliding-slots" ? " slots=4" : "");
}

class RedisLimiterTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Server> m_server;
    std::unique_ptr<redis::Client> m_client;

    std::unique_ptr<redis_limiter::RedisRun> startRun(const traffic::Trace& trace, const std::string& policy,
                                                      const redis_limiter::RunOptions& options)
    {
        auto run =
            std::make_unique<redis_limiter::RedisRun>(*m_client, trace, std::array{Policy::parse(policy)}, options);
        const QSignalSpy opened(run.get(), &redis_limiter::RedisRun::opened);
        waitUntil([&] { return !opened.isEmpty(); });
        return run;
    }

    static void sendAndWait(redis_limiter::RedisRun& run, std::size_t count)
    {
        run.send(std::vector<traffic::EventIndex>(count));
        waitUntil([&] { return run.getPendingCount() == 0; });
    }

    static void addAlgorithmRows()
    {
        QTest::addColumn<int>("index");
        for (const Algorithm& algorithm : getAlgorithms())
            QTest::newRow(algorithm.schema.name.c_str()) << static_cast<int>(&algorithm - getAlgorithms().data());
    }

    static const Algorithm& fetchAlgorithm()
    {
        QFETCH(int, index);
        return getAlgorithms()[static_cast<std::size_t>(index)];
    }

    static traffic::Trace makeSingleRequest(const std::string& key = "a")
    {
        return RequestSequence("nginx rate=1r/s").addAt(0, 1, 1, key).buildTrace();
    }

private slots:
    void init()
    {
        m_server = std::make_unique<Server>();
        m_client = m_server->createClient();
    }

    void eightConnectionsAdmitExactlyTheLimit_data() { addAlgorithmRows(); }
    void eightConnectionsAdmitExactlyTheLimit()
    {
        std::array<std::int64_t, 8> allowed{};
        std::atomic<int> ready = 0;
        std::vector<std::unique_ptr<QThread>> threads;
        for (std::int64_t& count : allowed) {
            threads
                .emplace_back(QThread::create([&, policy = Policy::parse(makeSlowPolicy(fetchAlgorithm(), 500))] {
                    const auto client = m_server->createClient();
                    redis_limiter::RedisRun run(*client, makeSingleRequest(), {&policy, 1}, {"race"});
                    connect(&run, &redis_limiter::RedisRun::opened, [&] { ++ready; });
                    waitUntil([&] { return ready == 8; });
                    for (int i = 0; i < 125; ++i)
                        sendAndWait(run, 1);
                    count = analysis::computeTotals(run.getReplays().front()).outcomeCounts[Outcome::Allow];
                }))
                ->start();
        }
        for (const auto& worker : threads)
            worker->wait();
        QCOMPARE(std::accumulate(allowed.begin(), allowed.end(), std::int64_t{0}), 500);
    }

    void flushedScriptsChargeEachRequestOnce()
    {
        const auto run = startRun(makeSingleRequest(), "sliding-log limit=5000 window=1d", {"flush"});
        for (int i = 0; i < 1000; ++i) {
            run->send(std::array<traffic::EventIndex, 1>{});
            if (i == 499)
                m_server->runCommand({"SCRIPT", "FLUSH"});
        }
        waitUntil([&] { return run->getPendingCount() == 0; });
        std::vector<Level> counts(1000);
        std::iota(counts.begin(), counts.end(), 1);
        QVERIFY(std::ranges::equal(run->getReplays().front().observedLevels.front(), counts));
        QVERIFY(m_server->runCommand({"INFO", "errorstats"}).text.contains("NOSCRIPT"));
    }

    void keyExpiringDuringRequestGetsTtl_data() { addAlgorithmRows(); }
    void keyExpiringDuringRequestGetsTtl()
    {
        const auto run = startRun(makeSingleRequest(), makeSlowPolicy(fetchAlgorithm(), 1000), {"ttl"});
        Decision last;
        connect(run.get(), &redis_limiter::RedisRun::batchDecided, this,
                [&](std::size_t, const redis_limiter::DecisionBatch& batch) { last = batch.decisions.back(); });
        // Send requests during the millisecond in which the key expires.
        sendAndWait(*run, 1);
        for (int round = 0; round < 30; ++round) {
            m_server->runCommand({"PEXPIRE", "sluice:ttl:1:a", QByteArray::number(round % 2)});
            sendAndWait(*run, 1);
            QCOMPARE(last.outcome, Outcome::Allow);
            QVERIFY(m_server->runCommand({"PEXPIRETIME", "sluice:ttl:1:a"}).integer * millisecond
                    >= run->getReplays().front().times.back() + last.resetAfter);
        }
        for (const QByteArray& key : m_server->listKeys())
            QVERIFY2(key.startsWith("sluice:ttl:") && m_server->runCommand({"PTTL", key}).integer > 0, key);
    }

    void pausedReplayRenewsLease()
    {
        const auto run = startRun(RequestSequence("nginx rate=1r/s").addAt(0, 2).buildTrace(),
                                  "token-bucket rate=1/s burst=1", {"lease", redis_limiter::RunClock::Replayed, 2s});
        run->replayUpTo(1);
        waitUntil([&] { return run->getDecidedCount() == 1; });
        m_server->runCommand({"PEXPIRE", "sluice:lease:1:a", "600000"});
        waitUntil([&] { return m_server->runCommand({"PTTL", "sluice:lease:1:a"}).integer <= 2000; });
        run->replayUpTo(2);
        waitUntil([&] { return run->getDecidedCount() == 2; });
        QCOMPARE(run->getReplays().front().outcomes[1], Outcome::Reject);
    }

    void missingKeyFailsReplay()
    {
        const auto run = startRun(RequestSequence("nginx rate=1r/s").addAt(0, 2).buildTrace(),
                                  "token-bucket rate=1/s burst=1", {"lost", redis_limiter::RunClock::Replayed});
        const QSignalSpy failed(run.get(), &redis_limiter::RedisRun::failed);
        run->replayUpTo(1);
        waitUntil([&] { return run->getDecidedCount() == 1; });
        m_server->runCommand({"DEL", "sluice:lost:1:a"});
        run->replayUpTo(2);
        waitUntil([&] { return !failed.isEmpty(); });
        VERIFY_CONTAINS(failed[0][0].toString(), "'sluice:lost:1:a' is missing");
        QCOMPARE(run->getReplays().front().outcomes[1], Outcome::Error);
    }

    void errorCreatesGapAndLevelResynchronizes()
    {
        const auto run = startRun(makeSingleRequest(), "first-hit-window limit=9 window=1h", {"gap"});
        sendAndWait(*run, 3);
        m_server->runCommand({"SET", "sluice:gap:1:a", "not ours"});
        sendAndWait(*run, 1);
        VERIFY_CONTAINS(run->getErrorMessage(), "Sluice did not write");
        m_server->runCommand({"DEL", "sluice:gap:1:a"});
        sendAndWait(*run, 1);
        const analysis::Timeline timeline = analysis::buildTimeline(run->getReplays().front(), 0, 0);
        QCOMPARE(timeline.outcomeCounts[Outcome::Error], 1);
        QCOMPARE(timeline.gaps,
                 (std::vector<analysis::TimeRange>{{timeline.getTimes()[3], timeline.getTimes()[4]},
                                                   {timeline.getTimes()[4] + second, infiniteDuration}}));
        QCOMPARE(timeline.level.getValueAt(timeline.getTimes()[4]), 1);
    }

    void historyCompactionPreservesTotals()
    {
        const auto run =
            startRun(makeSingleRequest(), "sliding-log limit=300 window=1d", {.name = "long", .maxHistory = 64});
        run->send(std::vector<traffic::EventIndex>(500));
        run->retune(0, Policy::parse("sliding-log limit=600 window=1d"));
        sendAndWait(*run, 500);
        const analysis::Replay kept = run->getReplays().front();
        QVERIFY(kept.size() >= 32 && kept.size() <= 64);
        QCOMPARE(run->getDecidedCount(), 1000U);
        QCOMPARE(analysis::computeTotals(kept).outcomeCounts.counts, (std::array<std::int64_t, 5>{600, 0, 400, 0, 0}));
        QCOMPARE(analysis::countRequestsByKey(kept)[0], 1000U);
        QCOMPARE(analysis::buildTimeline(kept, 0, 0).level.getValueAt(kept.times.back()), 600);
        VERIFY_CONTAINS(QString::fromStdString(analysis::explainRequest(kept, 0).summary), "600");
    }

    void clientHistoryIsBoundedByAgeAndSize()
    {
        m_server->runCommand({"SET", "rlflx:ann", "1"});
        const inspect::ClientReading reading = *scanKeyspace(*m_server).readings.at(0);
        for (const Micros step : {10 * second, 10 * millisecond}) {
            inspect::ClientHistory history({reading.keyMatch}, {});
            std::vector<inspect::StoredKey> keys = reading.keys;
            for (int count = 1; count <= 100'000; ++count) {
                keys[0].text = std::to_string(count % 7);
                history.addObservation(reading.readTime + count * step, keys);
            }
            const inspect::ClientRecording& kept = history.getRecording();
            QVERIFY(kept.endTime - kept.frames.front().time <= inspect::ClientHistory::maxDuration + step);
            QVERIFY(kept.frames.size() > 300
                    && kept.frames.size() * sizeof(inspect::StoredKey) <= inspect::ClientHistory::maxBytes);
            const analysis::Curve::ValueRange dropped =
                history.buildTimeline()->level.getValueRange({0, kept.frames.front().time - 2 * step});
            QCOMPARE(dropped.low, dropped.high);
        }
    }

    void injectionDoesNotWaitForReplies()
    {
        const traffic::Trace trace = traffic::generateTraffic("steady rate=1000/s for=100ms").trace;
        redis_limiter::RedisRun run(*m_client, trace, std::array{Policy::parse("sliding-log limit=60 window=1d")},
                                    {"open"});
        connect(&run, &redis_limiter::RedisRun::opened, this,
                [&] { m_server->runCommand({"CLIENT", "PAUSE", "60000", "WRITE"}); });
        const auto* injector = new redis_limiter::Injector(run);
        const QSignalSpy finished(injector, &redis_limiter::Injector::finished);
        waitUntil([&] { return injector->getStatistics().sentCount == 100; });
        QCOMPARE(run.getDecidedCount(), 0U);
        m_server->runCommand({"CLIENT", "UNPAUSE"});
        waitUntil([&] { return !finished.isEmpty(); });
        QCOMPARE(analysis::computeTotals(run.getReplays().front()).outcomeCounts.counts,
                 (std::array<std::int64_t, 5>{60, 0, 40, 0, 0}));
        QVERIFY(injector->getStatistics().latency.max >= injector->getStatistics().latency.p50);
    }

    void cleanupAfterOomUsesBoundedRetries()
    {
        const auto run = startRun(traffic::generateTraffic("steady rate=50000/s for=1s keys=50000").trace,
                                  "nginx rate=1r/s", {"full", redis_limiter::RunClock::Replayed});
        const QSignalSpy failed(run.get(), &redis_limiter::RedisRun::failed);
        const QSignalSpy closed(run.get(), &redis_limiter::RedisRun::closed);
        m_server->runCommand({"CONFIG", "SET", "maxmemory", "5mb"});
        run->replayUpTo(50'000);
        waitUntil([&] { return !failed.isEmpty(); });
        VERIFY_CONTAINS(failed[0][0].toString(), "OOM");
        m_server->runCommand({"CONFIG", "SET", "maxmemory", "1"});
        m_server->runCommand({"CLIENT", "KILL", "TYPE", "normal"});
        run->close(true);
        waitUntil([&] { return !closed.isEmpty(); });
        QCOMPARE(closed[0][0], true);
        QCOMPARE(m_server->listKeys(), QByteArrayList());
        const QString errors = m_server->runCommand({"INFO", "errorstats"}).text;
        QVERIFY2(errors.section("OUTOFTURN:count=", 1).section('\r', 0, 0).toInt() < 1500, qPrintable(errors));
    }

    void percentilesAreNeverUnderestimated()
    {
        Histogram histogram;
        for (Micros duration = 1; duration <= 100'000; ++duration)
            histogram.addSample(duration);
        const Histogram::Summary summary = histogram.getSummary();
        QVERIFY(summary.p50 >= 50'000 && summary.p50 <= 50'500);
        QVERIFY(summary.p99 >= 99'000 && summary.p99 <= 99'990);
        QCOMPARE(summary.max, 100'000);
    }

    void monitorReadsKeysOfAnotherWriter_data() { addAlgorithmRows(); }
    void monitorReadsKeysOfAnotherWriter()
    {
        const QByteArray client("u:\0*<b>\xFF", 8);
        const auto run =
            startRun(makeSingleRequest(client.toStdString()), makeSlowPolicy(fetchAlgorithm(), 10), {"other"});
        for (int i = 0; i < 4; ++i)
            sendAndWait(*run, 1);
        m_server->runCommand({"SET", "sluice:stray:1:x", "1"});

        MonitorFixture fixture(m_server->getEndpoint());
        fixture.monitor.selectClient(client.toStdString(), inspect::KeyspaceScanner::Mode::Scan);
        QCOMPARE(fixture.waitForReading([](const inspect::ClientReading&) { return true; }).status.remaining, 6);
        QCOMPARE(std::round(fixture.state.lanes[0].timeline->level.getValueAt(fixture.state.now)),
                 fetchAlgorithm().gauge == Gauge::Tokens ? 6 : 4);
        QCOMPARE(scanKeyspace(*m_server).clientCount, 1);
    }

    void longLogIsCountedWithoutFullFetch()
    {
        for (const QByteArray algorithm : {"sliding-log", "queue-counter"}) {
            RequestSequence sequence(algorithm.toStdString() + " limit=5000 window=2000s");
            for (int seconds = 0; seconds < 3000; ++seconds)
                sequence.addAt(seconds);
            const auto run = startRun(sequence.buildTrace(), sequence.getRevisions().front().policy.toNotation(),
                                      {algorithm, redis_limiter::RunClock::Replayed});
            run->replayUpTo(3000);
            waitUntil([&] { return run->getDecidedCount() == 3000; });
            // Close the run first, or it would overwrite now_us.
            const QSignalSpy closed(run.get(), &redis_limiter::RedisRun::closed);
            run->close(false);
            waitUntil([&] { return !closed.isEmpty(); });
            m_server->runCommand({"HSET", "sluice:" + algorithm + ":meta", "now_us",
                                  QByteArray::number(qint64{windowStart + 4500 * second})});
            const inspect::ScanResult result = scanKeyspace(*m_server);
            QCOMPARE(formatReadings(result), QStringList{"a 499 4501 0"});
            QVERIFY(result.readings[0]->keys[0].items.size() < 300);
            m_server->runCommand({"FLUSHALL"});
        }
    }
};

SLUICE_TEST(RedisLimiterTest);

} // namespace
} // namespace sluice::testing

#include "redis_limiter_test.moc"
