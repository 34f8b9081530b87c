#include "core/analysis/replay.h"
#include "core/tune/sweep.h"
#include "tests/bench/bench.h"
#include "tests/bench/peers/peers.h"
#include "tests/bench/workloads.h"

namespace sluice::bench {
namespace {

double measureNanosPerRequest(const traffic::Trace& trace, const std::function<void()>& work)
{
    return measureBestSeconds(trace.size() > defaultEventCount ? 1 : 5, work) * 1e9 / static_cast<double>(trace.size());
}

} // namespace

void benchmarkReplay()
{
    printHeading("One bucket decision in a keyed replay of 5 million requests");
    const traffic::Trace trace = makeBenchTrace();
    for (const char* text : {"token-bucket rate=10/s burst=20", "token-bucket rate=7/m burst=5"}) {
        const Policy policy = Policy::parse(text);
        const double sluiceNanos = measureNanosPerRequest(trace, [&] { analysis::replayTrace(trace, policy); });
        printResult(text, sluiceNanos, "ns");
        std::optional<std::int64_t> rejected;
        const double follyNanos =
            measureNanosPerRequest(trace, [&] { rejected = countFollyRejections(trace, policy); });
        if (rejected)
            printResult("  folly::DynamicTokenBucket", follyNanos, "ns",
                        formatSpeedup(follyNanos / sluiceNanos, 3,
                                      rejected
                                          == analysis::computeTotals(analysis::replayTrace(trace, policy))
                                                 .outcomeCounts.getRefusedCount()));
        else
            printMissingPeer("folly");
    }
}

void benchmarkAlgorithms()
{
    const QStringList columns{"10,000", "5 million", "50 million", "one key", "10M keys", "costs"};
    const std::array traces{makeBenchTrace({.eventCount = 10'000}),
                            makeBenchTrace(),
                            makeBenchTrace({.eventCount = 10 * defaultEventCount}),
                            makeBenchTrace({.clientCount = 1, .resolution = 1}),
                            makeBenchTrace({.eventCount = 2 * defaultEventCount, .clientCount = 0}),
                            makeBenchTrace({.maxCost = 1'000'000'000})};
    printHeading("Replay through the library, per request", columns);
    std::vector<Policy> policies = makeExamplePolicies();
    for (const char* text :
         {"leaky-bucket rate=1/s capacity=20 mode=queue", "token-bucket rate=1000000/h burst=1000000",
          "sliding-log limit=1000000 window=1d", "sliding-slots limit=1000000 window=1d slots=1440",
          "gcra rate=1/s max-burst=9 and fixed-window limit=99 window=1m"})
        policies.push_back(Policy::parse(text));
    for (const Policy& policy : policies) {
        QList<double> nanos;
        for (const traffic::Trace& trace : traces)
            nanos << measureNanosPerRequest(trace, [&] { analysis::replayTrace(trace, policy); });
        printResult(QString::fromStdString(policy.toNotation()), nanos, "ns");
    }

    printHeading("Sweep of 8x8 candidates through the library, per request", columns);
    std::vector<tune::TuningDataset> datasets;
    for (const traffic::Trace& trace : traces)
        datasets.emplace_back(std::make_shared<tune::ClientTraces>(trace), tune::TuningTargets());
    for (const tune::AlgorithmTemplate& algorithmTemplate : tune::AlgorithmTemplate::listAll()) {
        QList<double> nanos;
        for (std::size_t index = 0; index < traces.size(); ++index) {
            const tune::TuningDataset& dataset = datasets[index];
            nanos << measureBestSeconds(
                         1, [&] { tune::runSweep(dataset, tune::buildGrid(dataset, algorithmTemplate, {8, 8})); })
                    * 1e9 / static_cast<double>(traces.at(index).size());
        }
        printResult(QString::fromStdString(algorithmTemplate.toString()), nanos, "ns");
    }
}

} // namespace sluice::bench
