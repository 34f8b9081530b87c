#include "core/analysis/state_reconstructor.h"
#include "core/analysis/timeline.h"
#include "tests/support/request_sequence.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

/// Property tests on random request sequences. SLUICE_SEEDS raises the number of seeds above the default of 40.
class PropertiesTest : public QObject {
    Q_OBJECT

    template <class Check> static void forEachSequence(bool withClockAndPolicyChanges, Check check)
    {
        QFETCH_GLOBAL(int, index);
        const int seedCount = std::max(40, qEnvironmentVariableIntValue("SLUICE_SEEDS"));
        for (int seed = 0; seed < seedCount && !QTest::currentTestFailed(); ++seed) {
            const RequestSequence sequence =
                RandomCaseGenerator(static_cast<std::uint64_t>(seed * 100 + index))
                    .generateSequence(getAlgorithms()[static_cast<std::size_t>(index)], 200, withClockAndPolicyChanges);
            check(sequence, seed);
            if (QTest::currentTestFailed())
                qWarning("Seed %d: %s", seed, sequence.getRevisions().front().policy.toNotation().c_str());
        }
    }

    /// The decision on an additional request, repeated `repeatCount` times, after the first `count` of `sequence`.
    static Decision probeDecision(const RequestSequence& sequence, std::size_t count, Micros time, Cost cost,
                                  int repeatCount = 1)
    {
        const traffic::Trace trace = sequence.buildTrace();
        Limiter limiter(sequence.getRevisions().front().policy);
        const std::vector<traffic::KeyColumn> columns = analysis::getRuleKeyColumns(trace, limiter.getPolicy());
        std::vector<KeyId> keys(columns.size());
        Decision decision;
        for (std::size_t event = 0; event < count; ++event) {
            std::ranges::transform(columns, keys.begin(),
                                   [event](const traffic::KeyColumn& column) { return column.ids[event]; });
            limiter.decide(keys, trace.times[event], trace.getCost(event));
        }
        while (repeatCount-- > 0)
            decision = limiter.decide(keys, time, cost);
        return decision;
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("index");
        for (const Algorithm& algorithm : getAlgorithms())
            QTest::newRow(algorithm.schema.name.c_str()) << static_cast<int>(&algorithm - getAlgorithms().data());
    }

    void luaMatchesCpp()
    {
        Server server;
        const auto client = server.createClient();
        forEachSequence(true, [&](const RequestSequence& sequence, int seed) {
            const RequestSequence::SequenceResult expected = sequence.runInProcess();
            const RequestSequence::SequenceResult actual = sequence.runInRedis(
                *client, std::array<std::size_t, 4>{1, 3, 17, 128}[static_cast<std::size_t>(seed) % 4]);
            QCOMPARE(actual.decisions.size(), expected.decisions.size());
            for (std::size_t i = 0; i < expected.decisions.size(); ++i)
                QCOMPARE(QString::fromStdString(describeDecision(actual.decisions[i])),
                         QString::fromStdString(describeDecision(expected.decisions[i])));
            QCOMPARE(actual.levels, expected.levels);
        });
        QCOMPARE(server.listKeys(), QByteArrayList());
    }

    void batchReplayMatchesSingleDecisions()
    {
        forEachSequence(false, [](const RequestSequence& sequence, int) {
            const analysis::Replay expected = sequence.toReplay();
            const analysis::Replay actual = analysis::replayTrace(expected.trace, expected.getPolicy());
            QVERIFY(std::ranges::equal(actual.outcomes, expected.outcomes));
            QVERIFY(actual.delays.empty() ? std::ranges::max(expected.delays) == 0
                                          : std::ranges::equal(actual.delays, expected.delays));
            const analysis::Replay keyReplay = analysis::replayKey(
                expected.trace, expected.getPolicy(), traffic::Column(traffic::findKeyEvents(expected.trace, 0)));
            for (std::size_t position = 0; position < keyReplay.size(); ++position)
                QCOMPARE(keyReplay.outcomes[position], expected.outcomes[keyReplay.getEvent(position)]);
        });
    }

    void admittedCostNeverExceedsWorstCase()
    {
        forEachSequence(false, [](const RequestSequence& sequence, int) {
            const analysis::Replay replay = sequence.toReplay();
            for (std::size_t rule = 0; rule < replay.getPolicy().getRules().size(); ++rule) {
                const WorstCase worstCase = replay.getPolicy().getRuleProperties(rule).worstCase;
                const traffic::KeyColumn keys = replay.trace.getKeyColumn(replay.getPolicy().getKeyFields(rule));
                const bool ignoresCost = replay.getPolicy().getRuleProperties(rule).ignoresCost;
                for (std::size_t first = 0; first < replay.size() && worstCase.maxCost; ++first) {
                    Cost admitted = 0;
                    for (std::size_t i = first;
                         i < replay.size() && replay.times[i] < replay.times[first] + worstCase.interval; ++i) {
                        if (keys.ids[i] == keys.ids[first] && passed(replay.outcomes[i]))
                            admitted += ignoresCost ? 1 : replay.trace.getCost(i);
                    }
                    QVERIFY(admitted <= worstCase.maxCost);
                }
            }
        });
    }

    void retryAndRemainingAreExact()
    {
        forEachSequence(false, [](const RequestSequence& sequence, int seed) {
            const traffic::Trace trace = sequence.buildTrace();
            const std::vector<Decision> decisions = sequence.runInProcess().decisions;
            for (auto i = static_cast<std::size_t>(seed % 9); i < decisions.size(); i += 9) {
                const Decision& decision = decisions[i];
                const Micros time = trace.times[i];
                if (decision.retryAfter && time + *decision.retryAfter <= maxSupportedTime) {
                    QVERIFY(
                        passed(probeDecision(sequence, i + 1, time + *decision.retryAfter, trace.getCost(i)).outcome));
                    QVERIFY(isRefused(
                        probeDecision(sequence, i + 1, time + *decision.retryAfter - 1, trace.getCost(i)).outcome));
                } else if (isRefused(decision.outcome) && !decision.retryAfter) {
                    QVERIFY(isRefused(probeDecision(sequence, i + 1, maxSupportedTime, trace.getCost(i)).outcome));
                }
                if (const auto remaining = static_cast<int>(std::min<std::int64_t>(decision.remaining, 100));
                    remaining < 100) {
                    QCOMPARE(probeDecision(sequence, i + 1, time, 1, remaining).outcome, Outcome::Allow);
                    QVERIFY(probeDecision(sequence, i + 1, time, 1, remaining + 1).outcome != Outcome::Allow);
                }
            }
        });
    }

    void explainsEveryDecision()
    {
        forEachSequence(true, [](const RequestSequence& sequence, int seed) {
            const analysis::Replay replay = sequence.toReplay();
            for (auto i = static_cast<std::size_t>(seed % 23); i < replay.size(); i += 23) {
                const Explanation explanation = analysis::explainRequest(replay, i);
                QVERIFY2(
                    explanation.summary.starts_with(std::array{"allowed: ", "delayed ", "rejected: ", "degraded: "}.at(
                        static_cast<std::size_t>(replay.outcomes[i]))),
                    explanation.summary.c_str());
                QVERIFY(explanation.calculation.ends_with('.'));
            }
        });
    }

    void timelineLevelMatchesLimiterLevel()
    {
        forEachSequence(false, [](const RequestSequence& sequence, int) {
            const analysis::Replay replay = sequence.toReplay();
            const analysis::Timeline timeline = analysis::buildTimeline(replay, 0, 0);
            analysis::StateReconstructor reconstructor(replay, 0, 0);
            const auto size = static_cast<double>(timeline.properties.size);
            // nginx drains in whole milliseconds and a bucket empties on a whole microsecond; the curve interpolates
            // across those steps.
            const auto rate = findRate(timeline.parameters);
            const double tolerance = rate
                ? rate->getPerSecond() * (std::holds_alternative<NginxParameters>(timeline.parameters) ? 2e-3 : 1e-6)
                    + 2e-3
                : 0;
            for (std::size_t i = 0; i + 1 < timeline.getTimes().size(); ++i) {
                reconstructor.applyRequest(timeline.replayPositions[i]);
                const Micros gap = timeline.getTimes()[i + 1] - timeline.getTimes()[i];
                for (const Micros time :
                     {timeline.getTimes()[i], timeline.getTimes()[i] + gap / 2, timeline.getTimes()[i] + gap - 1}) {
                    if (gap == 0)
                        break;
                    const double used = reconstructor.getRule().getUsage(0, time).used;
                    QVERIFY(std::abs(timeline.level.getValueAt(time)
                                     - analysis::toDisplayLevel(timeline.getAlgorithmInfo().gauge,
                                                                timeline.properties.size, used))
                            <= tolerance + (size + used + std::abs(timeline.levelsAfter[i])) * 1e-9);
                }
            }
        });
    }
};

SLUICE_TEST(PropertiesTest);

} // namespace
} // namespace sluice::testing

#include "properties_test.moc"
