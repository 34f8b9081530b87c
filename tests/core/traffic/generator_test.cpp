#include "core/analysis/retry.h"
#include "core/analysis/timeline.h"
#include "core/traffic/generator.h"
#include "core/traffic/traffic_shape.h"
#include "tests/support/request_sequence.h"
#include "tests/support/suite.h"
#include "tests/support/traffic.h"

namespace sluice::testing {
namespace {

/// Whether the rate between `from` and `to`, in seconds, is within 10% of `expected`.
bool hasRate(const traffic::Trace& trace, Micros from, Micros to, double expected)
{
    const double rate =
        analysis::CumulativeCost(trace.times)
            .getCostIn({traffic::generatorStartTime + from * second, traffic::generatorStartTime + to * second})
        / static_cast<double>(to - from);
    return std::abs(rate - expected) < expected / 10;
}

class GeneratorTest : public QObject {
    Q_OBJECT

    static QList<Micros> getAttemptTimes(const char* retry, const char* policy = "token-bucket rate=1/1500ms burst=1")
    {
        traffic::Trace trace = RequestSequence(policy).addAt(0, 2).buildTrace();
        trace.retry = analysis::parseRetry(retry);
        QList<Micros> times;
        for (const Micros time : analysis::replayTrace(trace, Policy::parse(policy)).times)
            times << (time - windowStart) / millisecond;
        return times;
    }

private slots:
    void combinesClauses()
    {
        const traffic::Trace trace =
            traffic::generateTraffic(
                "steady rate=3/s for=1s keys=2 and bursts size=2 every=1m after=500ms key=bot cost=4")
                .trace;
        QCOMPARE(formatEvents(trace, traffic::generatorStartTime),
                 (QStringList{"0 user-1 1", "333334 user-2 1", "500000 bot 4", "500000 bot 4", "666667 user-1 1"}));
        VERIFY_CONTAINS(captureInputError([] { traffic::generateTraffic("steady rate=1000000/s for=1d"); }),
                        "50 million");
    }

    void generationIsDeterministic()
    {
        for (const ClauseSchema* schema : traffic::getTrafficGrammar().schemas) {
            const std::string line = schema->name + " " + schema->example + " keys=5 for=10m";
            const QStringList rows = formatEvents(traffic::generateTraffic(line).trace);
            QCOMPARE(formatEvents(traffic::generateTraffic(line).trace), rows);
            QCOMPARE(formatEvents(traffic::generateTraffic(line + " seed=2").trace) == rows, schema->name == "steady");
        }
    }

    void shapesHaveExpectedRates()
    {
        QVERIFY(hasRate(traffic::generateTraffic("poisson rate=100/s").trace, 0, 60, 100));
        const traffic::Trace ramp = traffic::generateTraffic("ramp from=100/s to=1100/s for=100s").trace;
        QVERIFY(hasRate(ramp, 0, 20, 200) && hasRate(ramp, 80, 100, 1000));
        const traffic::Trace wave = traffic::generateTraffic("wave low=1/s high=10/s").trace;
        QVERIFY(hasRate(wave, 0, 1800, 1) && hasRate(wave, 42'000, 44'000, 10));
        const traffic::Trace sale =
            traffic::generateTraffic("flash-sale rate=200/s peak=5000/s at=10s fade=10s for=30s").trace;
        QVERIFY(hasRate(sale, 0, 10, 200) && hasRate(sale, 10, 11, 4840) && hasRate(sale, 19, 21, 2600));
    }

    void edgeAttackDoublesFixedWindowLimit()
    {
        for (const char* start : {"0s", "2999ms", "6990ms"}) {
            const traffic::Trace trace =
                traffic::generateTraffic(std::string("edge-attack size=25 window=7s after=") + start).trace;
            const analysis::Timeline timeline = analysis::buildTimeline(
                analysis::replayTrace(trace, Policy::parse("fixed-window limit=25 window=7s")), 0, 0);
            QCOMPARE(timeline.outcomeCounts.getRefusedCount(), 0);
            QCOMPARE(timeline.peakAdmitted, 50);
        }
    }

    void usersShapeIsSkewedAndHasAbuser()
    {
        const traffic::Trace trace = traffic::generateTraffic("users rate=500/s abuser=100/s").trace;
        const auto countRequests = [&](const char* key) {
            return analysis::countRequestsByKey(
                trace, trace.size())[static_cast<std::size_t>(listKeyNames(trace).indexOf(key))];
        };
        QVERIFY(listKeyNames(trace).size() > 900);
        QVERIFY(countRequests("abuser") > countRequests("user-1")
                && countRequests("user-1") > 10 * countRequests("user-50"));
    }

    void rejectedClientsRetry()
    {
        QCOMPARE(getAttemptTimes("at-once tries=2"), (QList<Micros>{0, 0, 10, 20}));
        QCOMPARE(getAttemptTimes("backoff base=300ms jitter=false tries=9"), (QList<Micros>{0, 0, 300, 900, 2100}));
        QCOMPARE(getAttemptTimes("retry-after"), (QList<Micros>{0, 0, 2000}));
        QCOMPARE(getAttemptTimes("at-once", "nginx rate=1r/s on-reject=degrade").size(), 2);
        const QList<Micros> jittered = getAttemptTimes("backoff base=300ms tries=1");
        QVERIFY(jittered.last() > 0 && jittered.last() < 300);
    }

    void singleKeyRetriesMatchFullReplay()
    {
        traffic::Trace trace = traffic::generateTraffic("random rate=60/s keys=4 for=20s").trace;
        trace.retry = analysis::parseRetry("backoff tries=6");
        const Policy policy = Policy::parse("token-bucket rate=10/s burst=5");
        const analysis::Timeline fullReplay = analysis::buildTimeline(analysis::replayTrace(trace, policy), 0, 2);
        const analysis::Timeline keyReplay = analysis::buildTimeline(
            analysis::replayKey(trace, policy, traffic::Column(traffic::findKeyEvents(trace, 2))), 0, 2);
        QVERIFY(fullReplay.getTimes().size() > 2 * traffic::findKeyEvents(trace, 2).size());
        QVERIFY(std::ranges::equal(keyReplay.getTimes(), fullReplay.getTimes()));
        QCOMPARE(keyReplay.outcomes, fullReplay.outcomes);
    }
};

SLUICE_TEST(GeneratorTest);

} // namespace
} // namespace sluice::testing

#include "generator_test.moc"
