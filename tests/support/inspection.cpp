#include "tests/support/inspection.h"

#include "core/base/text.h"
#include "core/inspect/layout/layout_catalogue.h"
#include "core/inspect/source/server_source.h"
#include "core/inspect/source/snapshot_source.h"
#include "tests/support/files.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace sluice::testing {

inspect::ScanQuery makeQuery(const std::string& policy, const std::string& layout)
{
    inspect::ScanQuery query{inspect::getPresetLayouts()};
    if (!policy.empty())
        query.globalOverrides.policy = Policy::parse(policy);
    if (!layout.empty())
        query.selectLayout(layout);
    return query;
}

inspect::ScanResult scanKeyspace(inspect::KeySource& source, inspect::ScanQuery query,
                                 inspect::KeyspaceScanner::Options scope)
{
    inspect::KeyClassifier classifier(std::move(query));
    inspect::KeyspaceScanner scanner(source, classifier, std::move(scope));
    bool done = false;
    inspect::scanUntilStable(scanner, classifier, [&done] { done = true; });
    waitUntil([&done] { return done; });
    return scanner.buildResult();
}

inspect::ScanResult scanKeyspace(const Server& server, inspect::ScanQuery query,
                                 inspect::KeyspaceScanner::Options scope)
{
    const auto client = server.createClient(redis::AccessMode::ReadOnly);
    inspect::ServerSource source(*client, 0);
    return scanKeyspace(source, std::move(query), std::move(scope));
}

inspect::KeyspaceSnapshot makeSnapshot(const QJsonArray& keys, qint64 nowMillis)
{
    return inspect::readSnapshot(TemporaryDirectory().writeFile(
        "keys.json", QJsonDocument(QJsonObject{{"now_ms", nowMillis}, {"keys", keys}}).toJson()));
}

inspect::ScanResult scanKeyspace(const inspect::KeyspaceSnapshot& snapshot, inspect::ScanQuery query,
                                 inspect::KeyspaceScanner::Options scope)
{
    inspect::SnapshotSource source(snapshot.keys, snapshot.now);
    return scanKeyspace(source, snapshot.applyTo(std::move(query)), std::move(scope));
}

QStringList formatReadings(const inspect::ScanResult& result)
{
    const auto formatValue = [](std::optional<std::int64_t> number, std::int64_t unit = 1) {
        return number ? QString::number(divideRoundingUp(*number, unit)) : "?";
    };
    QStringList readings;
    for (const auto& reading : result.readings) {
        const inspect::ClientStatus& status = reading->status;
        readings << QStringList{QString::fromStdString(sanitizeText(reading->keyMatch.getClientId())),
                                formatValue(status.used), formatValue(status.remaining),
                                formatValue(status.retryAfter, millisecond)}
                        .join(' ');
    }
    return readings;
}

std::vector<inspect::Finding::Kind> listFindingKinds(const inspect::ClientReading& reading)
{
    std::vector<inspect::Finding::Kind> kinds;
    for (const inspect::Finding& finding : reading.status.findings)
        kinds.push_back(finding.kind);
    return kinds;
}

QStringList listExecutedCommands(Server& server)
{
    QStringList names;
    for (const auto& match :
         QRegularExpression("cmdstat_([a-z_]+)").globalMatch(server.runCommand({"INFO", "commandstats"}).text))
        names << match.captured(1);
    names.removeAll("config");
    names.removeAll("info");
    names.sort();
    return names;
}

qint64 getServerMillis(Server& server)
{
    return server.runCommand({"TIME"}).parseTime().value_or(0) / millisecond;
}

MonitorFixture::MonitorFixture(const redis::Endpoint& server, inspect::ScanQuery query)
    : client(server)
    , monitor((waitForConnection(client), std::make_unique<inspect::ServerSource>(client)), std::move(query))
{
    QObject::connect(&monitor, &inspect::KeyspaceMonitor::updated, &monitor,
                     [this](const auto& update) { state = *update; });
}

inspect::ClientReading MonitorFixture::waitForReading(
    const std::function<bool(const inspect::ClientReading&)>& predicate) const
{
    inspect::ClientReading latest;
    waitUntil([&] {
        latest = state.lanes.empty() ? inspect::ClientReading()
                                     : state.lanes.front().reading.value_or(inspect::ClientReading());
        return latest.readTime != 0 && predicate(latest);
    });
    return latest;
}

} // namespace sluice::testing
