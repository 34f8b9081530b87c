#include "core/analysis/replay.h"
#include "core/exporter/exporter.h"
#include "tests/bench/bench.h"
#include "tests/bench/peers/peers.h"
#include "tests/bench/workloads.h"
#include "tests/support/cluster.h"
#include "tests/support/files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace sluice::bench {
namespace {

using namespace testing;

constexpr std::size_t benchEventCount = 1'000'000;

/// One decision per call, as most applications run GCRA.
constexpr const char* gcraScript = R"lua(
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
local arrival = math.max(tonumber(redis.call('GET', KEYS[1])) or now, now) + ARGV[1]
local ahead = arrival - now
if ahead > ARGV[1] * ARGV[2] then return {0, 0, ahead - ARGV[1] * ARGV[2]} end
redis.call('SET', KEYS[1], string.format('%d', arrival), 'PX', math.ceil(ahead / 1000))
return {1, math.floor(ARGV[2] - ahead / ARGV[1]), 0}
)lua";

/// Takes a socket path and a file of keys, keeps 256 requests in flight, and prints the rejected count.
constexpr const char* flexibleClient = R"js(
const { RateLimiterRedis } = require('rate-limiter-flexible'), Redis = require('ioredis');
const redis = new Redis({ path: process.argv[1], enableAutoPipelining: true });
const limiter = new RateLimiterRedis({ storeClient: redis, points: 100, duration: 3600 });
const keys = require('fs').readFileSync(process.argv[2], 'utf8').trim().split('\n');
let refused = 0;
const send = async () => { while (keys.length) await limiter.consume(keys.pop()).catch(() => ++refused); };
Promise.all(Array.from({ length: 256 }, send)).then(() => { console.log(refused); redis.disconnect(); });
)js";

/// Reads the mean EVALSHA time from INFO commandstats, then resets the statistics and deletes all keys.
double takeMicrosPerScriptCall(Server& server)
{
    static const QRegularExpression line(R"(cmdstat_evalsha:.*usec_per_call=([\d.]+))");
    const double micros = line.match(server.runCommand({"INFO", "commandstats"}).text).captured(1).toDouble();
    server.runCommand({"CONFIG", "RESETSTAT"});
    server.runCommand({"FLUSHALL"});
    return micros;
}

/// Returns calls per second.
double benchmarkScript(Server& server, const QByteArray& script, std::size_t callCount,
                       const QStringList& arguments = {})
{
    const QStringList options{"-q", "-c", "4", "-P", "64", "-r", "100000", "-n", QString::number(callCount), "-s"};
    const QStringList call{server.getEndpoint().socketPath, "EVALSHA",
                           server.runCommand({"SCRIPT", "LOAD", script}).text, "1", "key:__rand_int__"};
    return static_cast<double>(callCount)
        / measureBestSeconds(2, [&] { runOrAbort("redis-benchmark", options + call + arguments); });
}

struct ReplayMeasurement {
    double perSecond;
    bool resultsMatch;
};

ReplayMeasurement measureRedisReplay(const QString& url, const QString& file, const traffic::Trace& trace,
                                     const Policy& policy)
{
    const CliMeasurement run = measureCli(
        {"replay", file, "--json", "--redis", url, "--policy", QString::fromStdString(policy.toNotation())}, 1);
    return {static_cast<double>(trace.size()) / run.seconds,
            QJsonDocument::fromJson(run.output)["results"][0]["rejected"].toInteger()
                == analysis::computeTotals(analysis::replayTrace(trace, policy)).outcomeCounts.getRefusedCount()};
}

/// Returns the server time per decision of rate-limiter-flexible, in microseconds.
std::optional<double> compareWithFlexible(Server& server, const QString& log, const traffic::Trace& trace)
{
    const auto modules = findPeerFile("node_modules");
    if (!modules) {
        printMissingPeer("rate-limiter-flexible");
        return std::nullopt;
    }
    // Both use a window longer than the run, so both reject all but each client's first 100 requests.
    const Policy policy = Policy::parse("first-hit-window limit=100 window=1d");
    const ReplayMeasurement measured = measureRedisReplay(server.getUrl(), log, trace, policy);
    printResult(QString::fromStdString(policy.toNotation()), measured.perSecond, "/s");
    QByteArray keys;
    for (const KeyId key : trace.getPrimaryKeyColumn().ids)
        keys += QByteArrayView((*trace.getPrimaryKeyColumn().names)[key]).toByteArray() + '\n';
    const TemporaryDirectory directory;
    const QStringList arguments{
        "NODE_PATH=" + *modules,          "node", "-e", flexibleClient, server.getEndpoint().socketPath,
        directory.writeFile("keys", keys)};
    takeMicrosPerScriptCall(server);
    QByteArray refused;
    const double flexibleRate =
        benchEventCount / measureBestSeconds(1, [&] { refused = runOrAbort("env", arguments); });
    printResult(
        "  rate-limiter-flexible", flexibleRate, "/s",
        formatSpeedup(
            measured.perSecond / flexibleRate, 2,
            measured.resultsMatch
                && refused.trimmed().toLongLong()
                    == analysis::computeTotals(analysis::replayTrace(trace, policy)).outcomeCounts.getRefusedCount()));
    return takeMicrosPerScriptCall(server);
}

} // namespace

void benchmarkRedis()
{
    printHeading("Decisions in Redis: sluice-cli replay --redis, 1 million requests, reading and clean-up included");
    const TemporaryDirectory directory;
    const QString log = directory.filePath("access.log");
    const traffic::Trace trace = makeBenchTrace({.eventCount = benchEventCount, .duration = day / 5});
    writeAccessLog(trace, log);
    Server server;
    const double peerRate = benchmarkScript(server, gcraScript, benchEventCount, {"100000", "20"});
    const double peerMicros = takeMicrosPerScriptCall(server);
    printResult("redis-benchmark, one GCRA decision a call, pipelined", peerRate, "/s");
    for (const Policy& policy : makeExamplePolicies()) {
        const ReplayMeasurement measured = measureRedisReplay(server.getUrl(), log, trace, policy);
        printResult(QString::fromStdString(policy.toNotation()), measured.perSecond, "/s",
                    formatSpeedup(measured.perSecond / peerRate, 2, measured.resultsMatch));
    }
    const std::optional<double> flexibleMicros = compareWithFlexible(server, log, trace);

    printHeading("A token bucket in Redis, on other servers and shapes");
    const Policy bucket = makeExamplePolicies().front();
    const auto measureShape = [&](const QString& name, const QString& url, const WorkloadShape& shape) {
        const traffic::Trace shapeTrace = makeBenchTrace(shape);
        writeCsv(shapeTrace, log);
        const ReplayMeasurement measured = measureRedisReplay(url, log, shapeTrace, bucket);
        printResult(name, measured.perSecond, "/s",
                    formatSpeedup(measured.perSecond / peerRate, 2, measured.resultsMatch));
    };
    measureShape("a cluster of three primaries", Cluster().getUrl(),
                 {.eventCount = benchEventCount, .duration = day / 5});
    measureShape("10,000 requests", server.getUrl(), {.eventCount = 10'000});
    measureShape("10 million requests", server.getUrl(), {.eventCount = 10 * benchEventCount, .duration = 2 * day});
    measureShape("one hot key", server.getUrl(), {.eventCount = benchEventCount, .clientCount = 1});
    measureShape("a key for each request", server.getUrl(), {.eventCount = benchEventCount, .clientCount = 0});
    measureShape("keys of 200 bytes", server.getUrl(), {.eventCount = benchEventCount, .keyPadding = 190});

    printHeading("Server time per decision of an exported script, from INFO commandstats");
    if (flexibleMicros)
        printResult("rate-limiter-flexible, which only counts", *flexibleMicros, "us");
    printResult("the GCRA script above", peerMicros, "us");
    for (const Policy& policy : makeExamplePolicies()) {
        takeMicrosPerScriptCall(server);
        benchmarkScript(server, QByteArray::fromStdString(exporter::exportPolicy(policy, "lua").text),
                        benchEventCount / 10);
        printResult(QString::fromStdString(policy.toNotation()), takeMicrosPerScriptCall(server), "us");
    }
}

} // namespace sluice::bench
