#include "core/analysis/retry.h"
#include "core/analysis/state_reconstructor.h"
#include "core/analysis/timeline.h"
#include "core/scenario/scenario.h"
#include "tests/support/files.h"
#include "tests/support/policies.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

namespace sluice::testing {
namespace {

traffic::Trace applyNodeSettings(traffic::Trace trace, const QString& settings)
{
    trace.nodes = analysis::parseNodes("nodes " + settings.toStdString());
    return trace;
}

traffic::Trace makeSingleKeyTrace(std::vector<Micros> milliseconds)
{
    for (Micros& time : milliseconds)
        time *= millisecond;
    traffic::Trace trace{.times = traffic::Column(std::move(milliseconds))};
    trace.keys = {trace.getKeyColumn(globalKey)};
    return trace;
}

QString formatOutcomes(const analysis::Replay& replay)
{
    QString letters;
    for (const Outcome outcome : replay.outcomes)
        letters += QString("AWRDE").at(static_cast<int>(outcome));
    return letters;
}

traffic::Trace selectEvents(traffic::Trace trace, const std::vector<traffic::EventIndex>& events)
{
    trace.nodes.reset();
    trace.times = trace.times.gather(events);
    trace.costs = trace.costs.gather(events);
    for (traffic::KeyColumn& column : trace.keys)
        column.ids = column.ids.gather(events);
    return trace;
}

class NodesTest : public QObject {
    Q_OBJECT

    const Policy m_windowPolicy = Policy::parse("fixed-window limit=1 window=1s");
    const traffic::Trace m_trace = makeSingleKeyTrace({0, 100, 200, 300, 400, 500, 900, 950});

private slots:
    void producesExpectedOutcomes_data()
    {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("expected");
        const QString outage = "count=2 outage-at=200ms outage-for=400ms ";
        QTest::newRow("shared") << "count=3" << "ARRRRRRR";
        QTest::newRow("each node grants the limit") << "count=3 state=per-node" << "AAARRRRR";
        QTest::newRow("a client keeps its node") << "count=3 state=per-node balancer=by-client" << "ARRRRRRR";
        QTest::newRow("a fast clock opens the next window") << "count=2 skew=500ms" << "ARRRRARR";
        QTest::newRow("fail-open") << outage << "ARAAAARR";
        QTest::newRow("fail-closed") << "count=2 outage-for=200ms on-outage=fail-closed" << "RRARRRRR";
        QTest::newRow("local fallback") << outage + "on-outage=local" << "ARAARRRR";
        QTest::newRow("one node's Redis") << outage + "state=redis-per-node outage-of=2" << "AARARARR";
        QTest::newRow("never back") << "count=1 outage-at=500ms outage-for=forever" << "ARRRRAAA";
    }

    void producesExpectedOutcomes()
    {
        QFETCH(QString, settings);
        QFETCH(QString, expected);
        QCOMPARE(formatOutcomes(analysis::replayTrace(applyNodeSettings(m_trace, settings), m_windowPolicy)), expected);
    }

    void rejectsConflictingSettings()
    {
        const auto captureError = [this](const char* settings) {
            return captureInputError([&] { applyNodeSettings(m_trace, settings); });
        };
        VERIFY_CONTAINS(captureError("count=0"), "at least 1");
        VERIFY_CONTAINS(captureError("count=2 state=per-node outage-for=1s"), "uses no Redis");
        VERIFY_CONTAINS(captureError("count=2 state=per-node servers=2"), "requires state=shared");
        VERIFY_CONTAINS(captureError("count=2 outage-at=1s"), "outage-for");
        VERIFY_CONTAINS(captureError("count=2 servers=2 outage-of=3"), "at most 2");
    }

    void singleStateInstanceMatchesPlainReplay()
    {
        const traffic::Trace trace = makeBurstyTrace(200, 3);
        for (const QString& text : getSlowPolicies()) {
            const Policy policy = Policy::parse(text.toStdString());
            const analysis::Replay expectedReplay = analysis::replayTrace(trace, policy);
            // An outage after the last request disables the fast path for nodes equivalent to a single limiter.
            for (const char* settings : {"count=1 state=per-node", "count=4 state=per-node balancer=by-client",
                                         "count=5 balancer=random servers=3 outage-for=1s outage-at=300d"}) {
                if (QString(settings).contains("by-client") && !analysis::areKeysIndependent(trace, policy))
                    continue;
                const analysis::Replay multiNodeReplay =
                    analysis::replayTrace(applyNodeSettings(trace, settings), policy);
                QCOMPARE(formatOutcomes(multiNodeReplay), formatOutcomes(expectedReplay));
                QVERIFY(std::ranges::equal(multiNodeReplay.delays, expectedReplay.delays));
            }
        }
    }

    void perNodeStateMatchesSeparateReplays()
    {
        int seed = 0;
        for (const QString& text : getSlowPolicies()) {
            const Policy policy = Policy::parse(text.toStdString());
            const traffic::Trace trace = applyNodeSettings(
                makeBurstyTrace(300, 3), QString("count=3 state=per-node balancer=random seed=%1").arg(++seed));
            const analysis::RequestRouter router(trace, policy);
            std::array<std::vector<traffic::EventIndex>, 3> eventsByNode;
            for (traffic::EventIndex event = 0; event < trace.size(); ++event)
                eventsByNode.at(router.routeRequest(event, event, trace.times[event]).node).push_back(event);
            const analysis::Replay fullReplay = analysis::replayTrace(trace, policy);
            for (const auto& nodeEvents : eventsByNode) {
                QVERIFY(nodeEvents.size() > 60);
                QVERIFY(std::ranges::equal(analysis::replayTrace(selectEvents(trace, nodeEvents), policy).outcomes,
                                           fullReplay.outcomes.gather(nodeEvents)));
            }
        }
    }

    void shardOutageAffectsOnlyItsKeys()
    {
        const Policy highLimitPolicy = Policy::parse("fixed-window limit=1000 window=1s");
        std::int64_t refusedCount = 0;
        std::int64_t limitedKeyCount = 0;
        for (int server = 1; server <= 4; ++server) {
            const QString settings = "count=2 servers=4 outage-for=forever on-outage=fail-closed outage-of=%1";
            const analysis::ReplayTotals totals = analysis::computeTotals(
                analysis::replayTrace(applyNodeSettings(makeBurstyTrace(100), settings.arg(server)), highLimitPolicy));
            QVERIFY(totals.limitedKeyCount < 3);
            refusedCount += totals.outcomeCounts.getRefusedCount();
            limitedKeyCount += totals.limitedKeyCount;
        }
        QCOMPARE(refusedCount, 100);
        QCOMPARE(limitedKeyCount, 3);
    }

    void retryCanReachAnotherNode()
    {
        traffic::Trace trace = applyNodeSettings(makeSingleKeyTrace({0, 100}),
                                                 "count=2 state=redis-per-node outage-for=1s on-outage=fail-closed");
        trace.retry = analysis::parseRetry("at-once tries=1");
        QCOMPARE(formatOutcomes(analysis::replayTrace(trace, m_windowPolicy)), "RARR");
    }

    void explainsEveryDecision()
    {
        for (const QString& text : getSlowPolicies()) {
            for (const char* settings :
                 {"count=3 state=per-node balancer=random skew=3s", "count=2 skew=2s outage-for=3s",
                  "count=3 skew=1s outage-at=1s outage-for=9s on-outage=local"}) {
                traffic::Trace trace = applyNodeSettings(makeBurstyTrace(40, 2), settings);
                trace.retry = analysis::parseRetry("backoff tries=1");
                const analysis::Replay replay = analysis::replayTrace(trace, Policy::parse(text.toStdString()));
                for (std::size_t position = 0; position < replay.size(); ++position)
                    QVERIFY2(analysis::explainRequest(replay, position).summary.starts_with("node "), qPrintable(text));
                QCOMPARE(analysis::buildTimeline(replay, 0, 0).levelSource.empty(), false);
            }
        }
    }

    void timelineShowsOneNodeLevelAndAllRequests()
    {
        const analysis::Replay replay =
            analysis::replayTrace(applyNodeSettings(m_trace, "count=2 state=per-node skew=300ms"), m_windowPolicy);
        const analysis::Timeline first = analysis::buildTimeline(replay, 0, 0);
        const analysis::Timeline other = analysis::buildTimeline(replay, 0, 0, 1);
        QCOMPARE(first.levelSource, "level on node 1 of 2");
        QCOMPARE(first.outcomeCounts.getTotalCount(), 8);
        QCOMPARE(first.level.getValueAt(800 * millisecond), 1);
        QCOMPARE(other.level.getValueAt(50 * millisecond), 0);
        QCOMPARE(other.level.getValueAt(650 * millisecond), 1);
        QCOMPARE(other.level.getValueAt(750 * millisecond), 0);
        QCOMPARE(other.getWindowEdges({0, second}, 9), std::vector<Micros>{700 * millisecond});
    }

    void outageIsMarkedAndChargesNothing()
    {
        const analysis::Replay replay =
            analysis::replayTrace(applyNodeSettings(m_trace, "count=2 outage-for=200ms"), m_windowPolicy);
        const analysis::Timeline timeline = analysis::buildTimeline(replay, 0, 0);
        QCOMPARE(timeline.outage, (analysis::TimeRange{0, 200 * millisecond}));
        QCOMPARE(timeline.level.getValueAt(150 * millisecond), 0);
        QCOMPARE(analysis::explainRequest(replay, 1).summary, "node 2, allowed: Redis is down: fail-open");
    }

    void scenarioPreservesNodes()
    {
        const QTemporaryDir directory;
        const scenario::Scenario saved{{.generator = "random rate=8/s", .nodes = "nodes count=3 skew=1s"},
                                       {m_windowPolicy}};
        scenario::writeScenario(saved, directory.filePath("a.sluice"));
        QVERIFY(scenario::readScenario(directory.filePath("a.sluice")) == saved);
    }

    void cliAcceptsNodeOptions()
    {
        const auto runReplay = [](const QString& flags) {
            return runProgram(getProgramPath("sluice-cli"),
                              QStringList{"replay", "-", "--policy", "fixed-window limit=1 window=1s"}
                                  + flags.split(' '),
                              "time_us,key,cost\n0,a,1\n1,b,1\n2,a,1\n3,a,1\n");
        };
        QCOMPARE(runReplay("--nodes 2 --state per-node --decisions").output,
                 "time_us,key,cost,outcome,delay_us,remaining,retry_after_us\n0,a,1,allow,0,0,\n1,b,1,allow,0,0,\n"
                 "2,a,1,reject,,0,999998\n3,a,1,allow,0,0,\n");
        QVERIFY(!runReplay("--nodes 2 --outage-for 1s --on-outage fail-closed --decisions").output.contains("allow"));
        VERIFY_CONTAINS(runReplay("--state per-node").errorOutput, "--nodes");
        VERIFY_CONTAINS(runReplay("--nodes 2 --state per-node --redis unix:///no/such/socket").errorOutput,
                        "Omit --redis");
    }
};

SLUICE_TEST(NodesTest);

} // namespace
} // namespace sluice::testing

#include "nodes_test.moc"
