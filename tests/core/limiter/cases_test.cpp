#include "core/analysis/timeline.h"
#include "tests/support/files.h"
#include "tests/support/request_sequence.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace sluice::testing {
namespace {

/// Cases with known results, each decided in process, and in Redis both singly and in batches.
class CasesTest : public QObject {
    Q_OBJECT

    Server m_server;
    std::unique_ptr<redis::Client> m_client = m_server.createClient();

    RequestSequence::SequenceResult runSequence(const RequestSequence& sequence)
    {
        QFETCH_GLOBAL(int, batchSize);
        return batchSize == 0 ? sequence.runInProcess()
                              : sequence.runInRedis(*m_client, static_cast<std::size_t>(batchSize));
    }

    template <class Member> static auto collectMember(const RequestSequence::SequenceResult& result, Member member)
    {
        QList<std::remove_cvref_t<std::invoke_result_t<Member, Decision>>> values;
        for (const Decision& decision : result.decisions)
            values << std::invoke(member, decision);
        return values;
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("batchSize");
        QTest::newRow("C++") << 0;
        QTest::newRow("Redis unbatched") << 1;
        QTest::newRow("Redis in batches") << 64;
    }

    void matchesRecordedLimiters_data()
    {
        QTest::addColumn<QJsonObject>("recording");
        for (const auto& entry : QJsonDocument::fromJson(readFileContents(getDataPath("oracles/index.json"))).array())
            QTest::newRow(qPrintable(entry.toObject()["file"].toString())) << entry.toObject();
    }

    void matchesRecordedLimiters()
    {
        QFETCH(QJsonObject, recording);
        const QByteArrayList rows =
            readFileContents(getDataPath("oracles/" + recording["file"].toString())).trimmed().split('\n').mid(1);
        QCOMPARE(rows.size(), recording["events"].toInt());
        RequestSequence sequence(recording["policy"].toString().toStdString());
        for (const QByteArray& row : rows)
            sequence.addRequest(row.split(',')[0].toLongLong(), row.split(',')[2].toLongLong(),
                                row.split(',')[1].toStdString());
        const std::vector<Decision> decisions = runSequence(sequence).decisions;
        const QString resetFile = recording["reset_after_file"].toString();
        const QJsonArray resets = resetFile.isEmpty()
            ? QJsonArray()
            : QJsonDocument::fromJson(readFileContents(getDataPath("oracles/" + resetFile))).array();

        for (qsizetype i = 0; i < rows.size(); ++i) {
            const Decision& decision = decisions.at(static_cast<std::size_t>(i));
            const QByteArrayList expected = rows[i].trimmed().split(',').mid(3);
            const QByteArrayList actual{
                QByteArrayList{"allow", "delay", "reject"}.value(static_cast<int>(decision.outcome)),
                QByteArray::number(decision.delay), QByteArray::number(decision.remaining),
                QByteArray::number(decision.retryAfter.value_or(-1))};
            for (qsizetype cell = 0; cell < actual.size(); ++cell)
                QVERIFY2(expected[cell].isEmpty() || expected[cell] == actual[cell],
                         rows[i] + " but " + actual.join(','));
            if (!resets.isEmpty())
                QCOMPARE(decision.resetAfter, resets[i].toInteger());
        }
    }

    void fixedWindowAllowsDoubleAtBoundary()
    {
        const RequestSequence fixed = RequestSequence("fixed-window limit=60 window=1m").addAt(59, 60).addAt(60, 60);
        const RequestSequence sliding = RequestSequence("sliding-log limit=60 window=1m").addAt(59, 60).addAt(60, 60);
        QCOMPARE(runSequence(fixed).countOutcome(Outcome::Allow), 120);
        QCOMPARE(runSequence(sliding).countOutcome(Outcome::Allow), 60);
        QCOMPARE(analysis::buildTimeline(fixed.toReplay(), 0, 0).peakAdmitted, 120);
        QCOMPARE(analysis::buildTimeline(sliding.toReplay(), 0, 0).peakAdmitted, 60);
    }

    void remainingCountsDown()
    {
        std::vector<std::string> policies{"token-bucket rate=5/5s burst=5", "leaky-bucket rate=5/5s capacity=5",
                                          "gcra rate=5/5s max-burst=4", "nginx rate=1r/s burst=4 nodelay",
                                          "sliding-slots limit=5 window=5s slots=5"};
        for (const char* name :
             {"fixed-window", "first-hit-window", "cooldown-window", "queue-counter", "sliding-log", "sliding-counter"})
            policies.push_back(std::string(name) + " limit=5 window=5s");
        for (const std::string& policy : policies) {
            const auto result = runSequence(RequestSequence(policy).addAt(0, 6));
            QCOMPARE(result.countOutcome(Outcome::Allow), 5);
            QCOMPARE(collectMember(result, &Decision::remaining), (QList<std::int64_t>{4, 3, 2, 1, 0, 0}));
        }
    }

    void fullLogAdmitsAfterExpiry()
    {
        QCOMPARE(runSequence(RequestSequence("sliding-log limit=2 window=1s").addAt(0, 2).addAt(1.5))
                     .countOutcome(Outcome::Allow),
                 3);
        QCOMPARE(runSequence(RequestSequence("queue-counter limit=2 window=1s").addAt(0, 2).addAt(1.5))
                     .countOutcome(Outcome::Allow),
                 3);
    }

    void countsRejectionsOnlyIfEnabled()
    {
        RequestSequence ignoringRejected("sliding-log limit=10 window=1m");
        RequestSequence countingRejected("sliding-log limit=10 window=1m count-rejected=true");
        for (int seconds = 0; seconds < 600; seconds += 5) {
            ignoringRejected.addAt(seconds);
            countingRejected.addAt(seconds);
        }
        QCOMPARE(runSequence(ignoringRejected).countOutcome(Outcome::Allow), 100);
        QCOMPARE(runSequence(countingRejected).countOutcome(Outcome::Allow), 10);
    }

    void chargesOnlyIfAllRulesPass()
    {
        const auto result =
            runSequence(RequestSequence("fixed-window limit=10 window=1m and fixed-window limit=3 window=1m key=path")
                            .addAt(0, 10));
        QCOMPARE(result.countOutcome(Outcome::Allow), 3);
        QCOMPARE(10 - result.levels[result.levels.size() - 2], 7);
        QCOMPARE(collectMember(result, &Decision::refusedBy).count(1U), 7);
    }

    void backwardClockStepAddsNoTokens()
    {
        QCOMPARE(runSequence(RequestSequence("token-bucket rate=2/s burst=4").addAt(100, 5).addAt(90).addAt(100, 5))
                     .countOutcome(Outcome::Allow),
                 4);
    }

    void rejectionsDoNotDelayRefill()
    {
        RequestSequence sequence("token-bucket rate=1/10s burst=1");
        for (int seconds = 0; seconds <= 30; ++seconds)
            sequence.addAt(seconds);
        const auto result = runSequence(sequence);
        for (std::size_t seconds = 0; seconds <= 30; ++seconds)
            QCOMPARE(passed(result.decisions.at(seconds).outcome), seconds % 10 == 0);
    }

    void oversizedCostLeavesStateUnchanged()
    {
        const auto result =
            runSequence(RequestSequence("token-bucket rate=1/d burst=1").addAt(0, 1, 200'000'000).addAt(0));
        QCOMPARE(result.decisions[0], (Decision{.outcome = Outcome::Reject, .remaining = 1, .refusedBy = 0}));
        QCOMPARE(result.levels[0], 0);
        QCOMPARE(result.decisions[1].outcome, Outcome::Allow);
    }

    void costAboveCapacityHasNoRetryAfter()
    {
        const auto result = runSequence(RequestSequence("token-bucket rate=1/s burst=300").addAt(0, 1, 301).addAt(0));
        QCOMPARE(result.decisions[0].outcome, Outcome::Reject);
        QVERIFY(!result.decisions[0].retryAfter);
        QCOMPARE(result.decisions[1].remaining, 299);
    }

    void nginxDelaysBurstEvenly()
    {
        const auto result = runSequence(RequestSequence("nginx rate=2r/s burst=5").addAt(0, 10));
        QCOMPARE(collectMember(result, &Decision::delay).first(6),
                 (QList<Micros>{0, 500'000, 1'000'000, 1'500'000, 2'000'000, 2'500'000}));
        QCOMPARE(result.countOutcome(Outcome::Reject), 4);
    }

    void nginxRoundsRateDown()
    {
        QCOMPARE(collectMember(runSequence(RequestSequence("nginx rate=1r/m").addAt(0).addAt(62).addAt(62.7)),
                               &Decision::outcome),
                 (QList{Outcome::Allow, Outcome::Reject, Outcome::Allow}));
    }

    void retryAfterIsExactAndHeaderRoundsUp()
    {
        const auto result = runSequence(
            RequestSequence("token-bucket rate=1/2s burst=1").addAt(0).addAt(0.6).addAt(1.8).addAt(1.999999).addAt(2));
        QCOMPARE(result.decisions[1].retryAfter, 1'400'000);
        QCOMPARE(result.decisions[2].retryAfter, 200'000);
        QCOMPARE(toRetryAfterSeconds(1'400'000), 2);
        QCOMPARE(toRetryAfterSeconds(200'000), 1);
        QCOMPARE(collectMember(result, &Decision::outcome).mid(3), (QList{Outcome::Reject, Outcome::Allow}));
    }

    void rateIncreasePreservesTokens()
    {
        const auto result = runSequence(RequestSequence("token-bucket rate=1/2s burst=16")
                                            .addAt(0, 3)
                                            .changePolicy(windowStart, "token-bucket rate=50/s burst=16")
                                            .addAt(0));
        QCOMPARE(result.decisions[3].outcome, Outcome::Allow);
        QCOMPARE(result.decisions[3].remaining, 12);
    }

    void steppedBucketRefillsAtPeriodStart()
    {
        const auto result = runSequence(
            RequestSequence("token-bucket rate=2/4s burst=3 refill=steps").addAt(1, 3).addAt(3.5).addAt(4, 3));
        QCOMPARE(result.countOutcome(Outcome::Allow), 3 + 2);
        QCOMPARE(result.decisions.at(3).retryAfter, 500 * millisecond);
        QCOMPARE(result.decisions.at(6).retryAfter, 4 * second);
    }

    void burstDecreaseCapsTokens()
    {
        const RequestSequence sequence = RequestSequence("token-bucket rate=1/s burst=100")
                                             .addAt(0, 20)
                                             .changePolicy(windowStart, "token-bucket rate=1/s burst=10")
                                             .addAt(0, 20);
        QCOMPARE(runSequence(sequence).countOutcome(Outcome::Allow), 20 + 10);
        const analysis::Timeline timeline = analysis::buildTimeline(sequence.toReplay(), 0, 0);
        QCOMPARE(timeline.policyChanges, std::vector{windowStart});
        QCOMPARE(timeline.limit.getValueAt(windowStart - 1), 100);
        QCOMPARE(timeline.limit.getValueAt(windowStart), 10);
    }

    void retunePreservesLeakyBucketLevel()
    {
        const auto result = runSequence(RequestSequence("leaky-bucket rate=1/s capacity=10")
                                            .addAt(0, 10)
                                            .changePolicy(windowStart + 2 * second, "leaky-bucket rate=2/s capacity=4")
                                            .addAt(2));
        QCOMPARE(result.decisions.back().retryAfter, 2'500'000);
    }

    void limitDecreasePreservesCounts()
    {
        RequestSequence sequence("sliding-log limit=10 window=1m");
        for (int seconds = 0; seconds < 10; ++seconds)
            sequence.addAt(seconds);
        sequence.changePolicy(windowStart + 10 * second, "sliding-log limit=5 window=1m").addAt(10);
        QCOMPARE(runSequence(sequence).decisions.back().retryAfter, 55 * second);
    }

    void queueReleasesAtConstantRate()
    {
        const auto result = runSequence(RequestSequence("leaky-bucket rate=3/s capacity=3 mode=queue").addAt(0, 4));
        QCOMPARE(collectMember(result, &Decision::delay), (QList<Micros>{0, 333'334, 666'667, 0}));
        QCOMPARE(result.decisions.back().retryAfter, 333'334);
    }

    void maxWaitBoundsDelay()
    {
        const auto result =
            runSequence(RequestSequence("token-bucket rate=1/s burst=1 max-wait=2s on-reject=degrade").addAt(0, 4));
        QCOMPARE(collectMember(result, &Decision::outcome),
                 (QList{Outcome::Allow, Outcome::Delay, Outcome::Delay, Outcome::Degrade}));
        QCOMPARE(result.decisions[2].delay, 2 * second);
        QCOMPARE(result.decisions[3].retryAfter, second);
    }

    void cooldownStartsAtLastCountedRequest()
    {
        const auto result = runSequence(
            RequestSequence("cooldown-window limit=1000 window=1m").addAt(0, 1, 999).addAt(59).addAt(118).addAt(119));
        QCOMPARE(collectMember(result, &Decision::outcome).mid(2), (QList{Outcome::Reject, Outcome::Allow}));
    }

    void slotLimitCapsEachSlot()
    {
        const auto result = runSequence(RequestSequence("sliding-slots limit=4 window=3s slots=3 slot-limit=2")
                                            .addAt(0.5, 3)
                                            .addAt(1, 2)
                                            .addAt(2)
                                            .addAt(3));
        QCOMPARE(collectMember(result, &Decision::retryAfter),
                 (QList<std::optional<Micros>>{{}, {}, 500'000, {}, {}, second, {}}));
    }

    void largePoliciesAreExact()
    {
        // 999,999,937 × (30 d - 1 µs) is far past 2^53, and one short of a whole number of windows.
        const auto result = runSequence(RequestSequence("sliding-counter limit=1000000000 window=30d")
                                            .addAt(0, 1, 999'999'937)
                                            .addRequest(windowStart + 30 * day + 1, 1, "a"));
        QCOMPARE(result.decisions[1].remaining, 1'000'000'000 - 999'999'936 - 1);
        const auto bucket = runSequence(RequestSequence("token-bucket rate=1000000000/30d burst=1000000000")
                                            .addAt(0, 1, 1'000'000'000)
                                            .addAt(0, 1, 3));
        QCOMPARE(bucket.decisions[1].retryAfter, 3 * 2592);
    }
};

SLUICE_TEST(CasesTest);

} // namespace
} // namespace sluice::testing

#include "cases_test.moc"
