#include "app/cli/console.h"
#include "app/cli/server.h"
#include "core/redis_limiter/injector.h"
#include "core/traffic/generator.h"

#include <filesystem>
#include <iostream>
#include <ostream>

namespace sluice::cli {
namespace {

traffic::Trace loadTrace(const Arguments& arguments, std::span<const Policy> policies)
{
    const std::string& traffic = arguments.traffic;
    std::error_code ignoredError;
    const bool looksLikeFile =
        std::ranges::count(traffic, '=') == 0 && (traffic == "-" || traffic.find_first_of("./") != std::string::npos);
    if (looksLikeFile || std::filesystem::exists(traffic, ignoredError))
        return readTrafficFiles({&traffic, 1}, arguments.import, policies).trace;
    for (const traffic::ImportSetting& setting : traffic::getImportSettings()) {
        if (!(arguments.import.*setting.value).empty())
            std::println(std::cerr, "--{} applies only to files, and is ignored for generated traffic.", setting.name);
    }
    return traffic::generateTraffic(traffic).trace;
}

QJsonObject percentilesToJson(const Histogram::Summary& summary)
{
    return {{"p50", qint64{summary.p50}},
            {"p90", qint64{summary.p90}},
            {"p99", qint64{summary.p99}},
            {"max", qint64{summary.max}}};
}

void printInjection(const QByteArray& run, std::span<const ReplaySummary> results,
                    const redis_limiter::Injector::Statistics& statistics, bool json)
{
    if (json) {
        QJsonObject object = toJson(results.front());
        object.insert("results", toJsonArray(results));
        object.insert("run", QString::fromUtf8(run));
        object.insert("sent", static_cast<qint64>(statistics.sentCount));
        object.insert("lateness_us", percentilesToJson(statistics.sendLag));
        object.insert("latency_us", percentilesToJson(statistics.latency));
        printJson(object);
        return;
    }
    const auto makeRow = [](const std::string& name, const Histogram::Summary& summary) {
        return std::vector{name, formatDisplayDuration(summary.p50), formatDisplayDuration(summary.p90),
                           formatDisplayDuration(summary.p99), formatDisplayDuration(summary.max)};
    };
    std::println(std::cout, "Run {}: {} sent\n", run.toStdString(),
                 formatCount(static_cast<std::int64_t>(statistics.sentCount)));
    printResults(results);
    std::cout << '\n';
    printTable({{"", "p50", "p90", "p99", "max"},
                makeRow("send lag", statistics.sendLag),
                makeRow("latency", statistics.latency)});
}

} // namespace

void runInjectCommand(const Arguments& arguments)
{
    const std::vector<Policy> policies = parsePolicies(arguments);
    const auto endpoint = redis::Endpoint::parse(QString::fromStdString(arguments.redisUrl.value_or("")));
    const QByteArray name = arguments.runName.empty() ? redis_limiter::generateRunName("inject")
                                                      : QByteArray::fromStdString(arguments.runName);
    redis_limiter::validateRunName(name);
    const traffic::Trace trace = loadTrace(arguments, policies);

    const auto client = connectToServer(endpoint);
    redis_limiter::RedisRun run(*client, trace, policies, {name, redis_limiter::RunClock::Server});
    const auto* injector = new redis_limiter::Injector(run);
    auto bar = std::make_unique<ProgressBar>("Injecting");
    QString firstError;
    QEventLoop loop;
    QObject::connect(injector, &redis_limiter::Injector::finished, &loop, &QEventLoop::quit);
    QObject::connect(&run, &redis_limiter::RedisRun::batchDecided, &loop,
                     [&](std::size_t, const redis_limiter::DecisionBatch& batch) {
                         firstError = firstError.isEmpty() ? batch.errorMessage : firstError;
                         bar->setProgress(static_cast<double>(run.getDecidedCount())
                                          / static_cast<double>(trace.size()));
                     });
    const QString failure = executeRun(run, loop, false);
    bar.reset();
    const redis_limiter::Injector::Statistics statistics = injector->getStatistics();
    if (statistics.sentCount > 0)
        printInjection(name, summarizeReplays(run.getReplays(), statistics.sentCount), statistics, arguments.json);
    reraiseInterruptSignal();
    if (!failure.isEmpty() || !firstError.isEmpty())
        throw ServerError((failure.isEmpty() ? firstError : failure).toStdString());
}

} // namespace sluice::cli
