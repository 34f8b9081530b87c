#include "core/analysis/replay.h"
#include "core/tune/sweep.h"
#include "tests/bench/bench.h"
#include "tests/bench/peers/peers.h"
#include "tests/bench/workloads.h"
#include "tests/support/files.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace sluice::bench {

void benchmarkSweep()
{
    printHeading("Sweeping 32x32 token buckets over 5 million requests");
    const traffic::Trace trace = makeBenchTrace();
    const testing::TemporaryDirectory directory;
    const QString log = directory.filePath("access.log");
    writeAccessLog(trace, log);
    const CliMeasurement run = measureCli({"tune", log, "--json", "--grid", "32x32"});
    printResult("sluice-cli tune --grid 32x32, reading the 1 GB log included", run.seconds, "s",
                run.formatPeakMemory());

    const QJsonArray candidates = QJsonDocument::fromJson(run.output)["candidates"].toArray();
    std::optional<std::int64_t> rejected;
    bool resultsMatch = candidates.size() == 1024;
    const double follySeconds = measureBestSeconds(1, [&] {
        for (const QJsonValue candidate : candidates) {
            rejected = countFollyRejections(trace, Policy::parse(candidate["policy"].toString().toStdString()));
            resultsMatch = resultsMatch && rejected == candidate["rejected"].toInteger();
        }
    });
    if (rejected)
        printResult("  folly, once for each candidate, with the trace in memory", follySeconds, "s",
                    formatSpeedup(follySeconds / run.seconds, 50, resultsMatch));
    else
        printMissingPeer("folly");

    for (const auto& [name, instructions] : {std::pair("AVX-512", tune::InstructionSet::Avx512),
                                             {"AVX2", tune::InstructionSet::Avx2},
                                             {"no AVX", tune::InstructionSet::Baseline}}) {
        if (instructions > tune::detectInstructionSet())
            continue;
        const double seconds = measureBestSeconds(3, [&, selected = instructions] {
            const tune::TuningDataset dataset(std::make_shared<tune::ClientTraces>(trace), {});
            tune::runSweep(dataset, tune::buildGrid(dataset, tune::AlgorithmTemplate::parse("token-bucket"), {32, 32}),
                           {}, {}, selected);
        });
        printResult(QString("the library, with %1").arg(name), seconds, "s",
                    rejected ? formatSpeedup(follySeconds / seconds, 50, resultsMatch) : QString());
    }
    printResult("sluice-cli tune, with validation and impact evaluation", measureCli({"tune", log}, 2).seconds, "s");
    printResult("sluice-cli tune --rate 1/s", measureCli({"tune", log, "--rate", "1/s"}, 2).seconds, "s");
}

} // namespace sluice::bench
