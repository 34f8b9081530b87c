#include "core/analysis/node_config.h"
#include "core/analysis/retry.h"
#include "core/concurrency/latest_task_runner.h"
#include "core/concurrency/parallel.h"
#include "core/traffic/generator.h"
#include "core/tune/policy_evaluator.h"
#include "tests/support/suite.h"

#include <QSignalSpy>

#include <atomic>
#include <latch>

namespace sluice::testing {
namespace {

class ConcurrencyTest : public QObject {
    Q_OBJECT
private slots:
    void everyReplayPathCanBeCancelled()
    {
        const traffic::Trace plain = traffic::generateTraffic("random rate=100/s keys=3").trace;
        traffic::Trace withRetries = plain;
        withRetries.retry = analysis::parseRetry("backoff");
        traffic::Trace withNodes = plain;
        withNodes.nodes = analysis::parseNodes("nodes count=3 state=per-node");
        QVERIFY(analysis::requiresMultiNodeReplay(withNodes.nodes));
        const Policy policy = Policy::parse("token-bucket rate=10/s burst=5");
        const tune::TuningDataset dataset(std::make_shared<tune::ClientTraces>(plain), {});
        {
            std::stop_source source;
            const concurrency::ScopedStopToken scope(source.get_token());
            source.request_stop();
            for (const traffic::Trace& trace : {plain, withRetries, withNodes}) {
                QVERIFY_THROWS_EXCEPTION(concurrency::Cancelled, analysis::replayTrace(trace, policy));
                QVERIFY_THROWS_EXCEPTION(
                    concurrency::Cancelled,
                    analysis::replayKey(trace, policy, traffic::Column(traffic::findKeyEvents(trace, 0))));
                QVERIFY_THROWS_EXCEPTION(concurrency::Cancelled,
                                         analysis::computeInterpolatedTotals(trace, second, {&policy, 1}));
            }
            QVERIFY_THROWS_EXCEPTION(concurrency::Cancelled,
                                     std::ignore = tune::PolicyEvaluator(dataset, {}).evaluatePolicy(policy));
        }
        QCOMPARE(analysis::replayTrace(plain, policy).size(), plain.size());
    }

    void replayStopsAtTheEndOfTheBlock()
    {
        const traffic::Trace trace = traffic::generateTraffic("random rate=1000/s keys=3").trace;
        QVERIFY(trace.size() > analysis::replayBlockSize);
        std::stop_source source;
        const concurrency::ScopedStopToken scope(source.get_token());
        std::size_t decisionCount = 0;
        const auto countAndCancel = [&](std::size_t, const Decision&) {
            ++decisionCount;
            source.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(
            concurrency::Cancelled,
            analysis::replayInDetail(trace, Policy::parse("token-bucket rate=10/s burst=5"), countAndCancel));
        QCOMPARE(decisionCount, analysis::replayBlockSize);
    }

    void parallelForPassesOnTheTokenAndExceptions()
    {
        const std::stop_source source;
        const concurrency::ScopedStopToken scope(source.get_token());
        std::latch allStarted(static_cast<std::ptrdiff_t>(concurrency::getCoreCount()));
        std::atomic<std::size_t> matchCount = 0;
        concurrency::parallelFor(concurrency::getCoreCount(), [&](std::size_t) {
            allStarted.arrive_and_wait();
            matchCount += concurrency::getStopToken() == source.get_token() ? 1 : 0;
        });
        QCOMPARE(matchCount.load(), concurrency::getCoreCount());
        QCOMPARE(captureInputError([] { concurrency::parallelFor(99, [](std::size_t) { throw InputError("x"); }); }),
                 "x");
    }

    void runnerDeliversPartialResultsAndOnlyTheLatestPendingTask()
    {
        QStringList delivered;
        concurrency::LatestTaskRunner runner;
        QSignalSpy finished(&runner, &concurrency::LatestTaskRunner::finished);
        for (const QString name : {"first", "replaced", "latest"}) {
            runner.run([&, name](const concurrency::ProgressCallback&) {
                runner.publish([&, name] { delivered << name + " partial"; });
                return [&, name] { delivered << name; };
            });
        }
        QVERIFY(finished.wait(60'000));
        QCOMPARE(delivered, (QStringList{"first partial", "first", "latest partial", "latest"}));
    }

    void cancelStopsTheTaskAndDiscardsItsResults()
    {
        std::latch cancelled(1);
        bool wasStopped = false;
        bool wasDelivered = false;
        concurrency::LatestTaskRunner runner;
        QSignalSpy finished(&runner, &concurrency::LatestTaskRunner::finished);
        const QSignalSpy failed(&runner, &concurrency::LatestTaskRunner::failed);
        runner.run([&](const concurrency::ProgressCallback& progress) {
            runner.publish([&] { wasDelivered = true; });
            cancelled.wait();
            wasStopped = !progress(0);
            concurrency::throwIfCancelled();
            wasStopped = false;
            return [&] { wasDelivered = true; };
        });
        runner.cancel();
        cancelled.count_down();
        QVERIFY(finished.wait(60'000));
        QVERIFY(wasStopped && !wasDelivered && failed.isEmpty());
    }
};

SLUICE_TEST(ConcurrencyTest);

} // namespace
} // namespace sluice::testing

#include "concurrency_test.moc"
