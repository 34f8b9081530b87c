#include "core/analysis/decision_csv_writer.h"
#include "core/analysis/state_reconstructor.h"
#include "core/analysis/timeline.h"
#include "core/traffic/generator.h"
#include "tests/support/request_sequence.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

class AnalysisTest : public QObject {
    Q_OBJECT
private slots:
    void downsamplingPreservesExtremes()
    {
        RandomCaseGenerator random(7);
        std::vector<analysis::Curve::Point> points;
        for (Micros time = 0; time < 200'000; ++time)
            points.push_back({time,
                              static_cast<double>(random.drawBelow(5000) == 0 ? random.drawBelow(2000) - 1000
                                                                              : random.drawBelow(3))});
        const analysis::Curve curve(points);
        for (int round = 0; round < 20; ++round) {
            const analysis::TimeRange timeRange{random.drawBelow(100'000), 100'000 + random.drawBelow(100'000)};
            const std::vector<analysis::Curve::Point> samples = curve.downsamplePoints(timeRange, 100);
            QVERIFY(samples.size() <= 4 * 101 + 2);
            QVERIFY(std::ranges::is_sorted(samples, {}, &analysis::Curve::Point::time));
            const Micros width = timeRange.getDuration() / 100 + 1;
            for (Micros column = timeRange.from / width + 1; (column + 1) * width <= timeRange.to; ++column) {
                const auto extremes =
                    std::ranges::minmax(std::span(points).subspan(static_cast<std::size_t>(column * width),
                                                                  static_cast<std::size_t>(width)),
                                        {}, &analysis::Curve::Point::value);
                for (const double extreme : {extremes.min.value, extremes.max.value})
                    QVERIFY(std::ranges::any_of(samples, [&](const analysis::Curve::Point& point) {
                        return point.time / width == column && point.value == extreme;
                    }));
            }
        }
    }

    void batchReplayMatchesSingleDecisions()
    {
        const traffic::Trace trace =
            traffic::generateTraffic("random rate=700/s keys=9 and random rate=100/s keys=9 cost=3").trace;
        const Policy policy = Policy::parse("leaky-bucket rate=80/s capacity=9 mode=queue");
        const analysis::Replay batchReplay = analysis::replayTrace(trace, policy);
        std::vector<Decision> decisions;
        analysis::replayInDetail(trace, policy,
                                 [&](std::size_t, const Decision& decision) { decisions.push_back(decision); });
        QVERIFY(std::ranges::equal(batchReplay.outcomes, decisions, {}, {}, &Decision::outcome));
        QVERIFY(std::ranges::equal(batchReplay.delays, decisions, {}, {}, &Decision::delay));
        QVERIFY(std::ranges::equal(analysis::replayTrace(trace, policy, analysis::DelayStorage::Discard).outcomes,
                                   batchReplay.outcomes));
    }

    void explainsDecisionCalculation()
    {
        const analysis::Replay replay =
            RequestSequence("token-bucket rate=10/s burst=2").addAt(0, 2).addAt(0.04).addAt(1, 1, 3).toReplay();
        QCOMPARE(analysis::explainRequest(replay, 2).summary,
                 "rejected: needs 1 token, has 0.4; retry in 60 ms (Retry-After: 1)");
        QCOMPARE(analysis::explainRequest(replay, 2).calculation,
                 "The last charge left 0 tokens. In the 40 ms since, 10/s added 0.4, making 0.4 of 2.");
        QCOMPARE(analysis::explainRequest(replay, 3).summary, "rejected: needs 3 tokens, has 2; can never be allowed");
        const analysis::Replay multiRuleReplay =
            RequestSequence("gcra rate=9/s max-burst=9 and sliding-log limit=1 window=1s").addAt(0, 2).toReplay();
        QCOMPARE(analysis::explainRequest(multiRuleReplay, 1).summary,
                 "rejected: rule 2, 1 counted + 1 against a limit of 1; retry in 1 s (Retry-After: 1)");
    }

    void timelineUsesRuleKey()
    {
        RequestSequence sequence(
            "fixed-window limit=9 window=1m key=global and fixed-window limit=1 window=1m key=path");
        sequence.addRequest(windowStart, 1, "a", "/")
            .addRequest(windowStart, 1, "a", "/hot")
            .addRequest(windowStart, 1, "b", "/b")
            .addRequest(windowStart, 1, "a", "/hot");
        const analysis::Timeline global = analysis::buildTimeline(sequence.toReplay(), 0, 0);
        QCOMPARE(global.key, "global");
        QCOMPARE(global.getMarks(analysis::MarkRow::RefusedByOtherRule), std::vector<std::uint32_t>{3});
        QCOMPARE(analysis::buildTimeline(sequence.toReplay(), 1, 0).getMarks(analysis::MarkRow::Refused).size(), 1U);
        QCOMPARE(global.level.getValueAt(windowStart), 3);
        QCOMPARE(analysis::buildTimeline(sequence.toReplay(), 1, 0).key, "/hot");
    }

    void admittedCostIncludesDelays()
    {
        const analysis::Timeline timeline = analysis::buildTimeline(
            RequestSequence("leaky-bucket rate=1/s capacity=3 mode=queue").addAt(0, 5).toReplay(), 0, 0);
        QCOMPARE(timeline.offered.getCostIn({windowStart, windowStart + second}), 5);
        QCOMPARE(timeline.admitted.getCostIn({windowStart, windowStart + second}), 1);
        QCOMPARE(timeline.admitted.getCostIn({windowStart, windowStart + minute}), 3);
    }

    void findsWindowsAndEdges()
    {
        const analysis::TimeRange fullRange{windowStart, windowStart + 20 * second};
        const analysis::Timeline opened = analysis::buildTimeline(
            RequestSequence("cooldown-window limit=9 window=5s").addAt(1).addAt(3).addAt(12).toReplay(), 0, 0);
        QCOMPARE(opened.getWindowEdges(fullRange, 10),
                 (std::vector{windowStart + second, windowStart + 8 * second, windowStart + 12 * second,
                              windowStart + 17 * second}));
        QVERIFY(!opened.getWindowAt(windowStart + 9 * second));
        const analysis::Timeline slotted = analysis::buildTimeline(
            RequestSequence("sliding-slots limit=9 window=10s slots=2").addAt(1).toReplay(), 0, 0);
        QCOMPARE(slotted.getWindowEdges(fullRange, 10).size(), 3U);
        QCOMPARE(slotted.getWindowAt(windowStart + 11 * second),
                 (analysis::TimeRange{windowStart + 5 * second, windowStart + 15 * second}));
    }

    void findsPeakRejectionTime()
    {
        const analysis::Replay replay = RequestSequence("fixed-window limit=2 window=1s")
                                            .addAt(0, 3)
                                            .addAt(500, 9)
                                            .addAt(900, 4)
                                            .addAt(950, 20, 1, "b")
                                            .toReplay();
        QCOMPARE(analysis::findPeakRejectionTime(replay, 0, 10 * second), windowStart + 500 * second);
    }

    void escapesSpreadsheetFormulas()
    {
        QCOMPARE(analysis::escapeCsvCell("=1+1"), "'=1+1");
        QCOMPARE(analysis::escapeCsvCell("@a,\"b\""), "\"'@a,\"\"b\"\"\"");
        QCOMPARE(analysis::escapeCsvCell("-"), "-");
    }
};

SLUICE_TEST(AnalysisTest);

} // namespace
} // namespace sluice::testing

#include "analysis_test.moc"
