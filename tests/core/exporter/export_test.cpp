#include "core/analysis/redis_footprint.h"
#include "core/base/text.h"
#include "core/exporter/exporter.h"
#include "tests/support/files.h"
#include "tests/support/policies.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace sluice::testing {
namespace {

QString formatOptionalPolicy(const std::optional<Policy>& policy)
{
    return policy ? QString::fromStdString(policy->toNotation()) : QString();
}

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void followsTargetConventions_data()
    {
        for (const char* column : {"policy", "target", "part", "deployed", "difference"})
            QTest::addColumn<QString>(column);
        const auto addRow = [](const QString& policy, const QString& target, const QString& part,
                               const QString& deployed, const QString& difference = {}) {
            QTest::newRow(qPrintable(target + ": " + policy)) << policy << target << part << deployed << difference;
        };
        const QString bucket = "token-bucket rate=10/s burst=20";
        addRow(bucket, "NGINX", "burst=19 nodelay;\nlimit_req_status 429;", "nginx rate=10r/s burst=19 nodelay");
        addRow(bucket + " max-wait=2s", "nginx", "burst=39 delay=19;", "nginx rate=10r/s burst=39 delay=19");
        addRow("gcra rate=100/h max-burst=0", "nginx", "rate=2r/m", "nginx rate=2r/m nodelay", "nearest rate is 2/m");
        addRow(bucket, "CL.THROTTLE", "CLIENT 19 10 1 1\n", "gcra rate=10/s max-burst=19");
        addRow("gcra rate=1/300ms max-burst=4", "redis_cell", " 4 10 3 1\n", "gcra rate=10/3s max-burst=4");
        addRow(bucket, "x/time/rate", "limit: 10.0 / 1, burst: 20,", bucket);
        addRow(bucket, "envoy", "max_tokens: 20, tokens_per_fill: 10, fill_interval: 1s", bucket);
        addRow(bucket + " and " + bucket, "envoy", "sluice_2", "", "charged sequentially");
        addRow(bucket, "Spring Cloud Gateway", "burstCapacity: 20", bucket + " refill=steps", "once a second");
        addRow(bucket + " refill=steps", "spring", "replenishRate: 10", bucket + " refill=steps");
        addRow("token-bucket rate=30/m burst=4", "spring", "burstCapacity: 8",
               "token-bucket rate=0.5/s burst=4 refill=steps", "once a second");
        addRow("token-bucket rate=9/s burst=2", "spring", "burstCapacity: 9",
               "token-bucket rate=9/s burst=9 refill=steps", "capacity is 9, not 2");
        addRow(bucket, "rate-limiter-flexible", "points: 20, duration: 2",
               "first-hit-window limit=20 window=2s count-rejected=true", "no buckets");
        addRow("fixed-window limit=5 window=1m", "python-limits", "FixedWindowRateLimiter",
               "first-hit-window limit=5 window=1m", "first request");
    }

    void followsTargetConventions()
    {
        QFETCH(QString, policy);
        QFETCH(QString, target);
        QFETCH(QString, part);
        QFETCH(QString, deployed);
        QFETCH(QString, difference);
        const exporter::ExportResult exported =
            exporter::exportPolicy(Policy::parse(policy.toStdString()), target.toStdString());
        VERIFY_CONTAINS(QString::fromStdString(exported.text), part);
        QCOMPARE(formatOptionalPolicy(exported.deployedPolicy), deployed);
        VERIFY_CONTAINS(QString::fromStdString(join(exported.differences, " ")), difference);
        QCOMPARE(exported.differences.empty(), difference.isEmpty());
    }

    void everyPolicyExportsAndReportsDifferences()
    {
        const traffic::Trace trace = makeBurstyTrace(2000);
        const traffic::Trace costless{.times = trace.times, .keys = trace.keys};
        const QStringList extremes{"token-bucket rate=1000000000/30d burst=1000000000",
                                   "token-bucket rate=0.001/d burst=1",
                                   "token-bucket rate=1000000/us burst=1 max-wait=forever",
                                   "fixed-window limit=1000000000000000 window=1us",
                                   "sliding-log limit=1 window=3660d",
                                   "sliding-counter limit=999999999999989 window=3659d",
                                   "nginx rate=1r/m burst=1000000 delay=7",
                                   "sliding-slots limit=9 window=1500ms slots=3 slot-limit=2"};
        for (const QString& text : getSlowPolicies() + extremes) {
            const Policy policy = Policy::parse(text.toStdString());
            for (const exporter::ExportTarget& target : exporter::getExportTargets()) {
                const exporter::ExportResult exported = exporter::exportPolicy(policy, target.name);
                const bool same =
                    exporter::computeExportEffect(target.supportsCosts ? trace : costless, policy, target.name)
                        .differingDecisions
                    == 0;
                QVERIFY2(same || !exported.differences.empty(), qPrintable(text + " to " + target.name.c_str()));
                QVERIFY(!QString::fromStdString(exported.text).contains(QRegularExpression("%[1-9]")));
            }
            const exporter::ExportResult nginx = exporter::exportPolicy(policy, "nginx");
            if (nginx.deployedPolicy)
                QCOMPARE(formatOptionalPolicy(Policy::parse(nginx.text)), formatOptionalPolicy(nginx.deployedPolicy));
        }
    }

    void unsafeFieldNamesStayInComments()
    {
        const Policy policy = Policy::parse("token-bucket rate=1/s burst=2 key=" + std::string(injectionField));
        for (const exporter::ExportTarget& target : exporter::getExportTargets()) {
            const QString text = QString::fromStdString(exporter::exportPolicy(policy, target.name).text);
            QVERIFY(!text.contains('\x1b') && !text.contains(QChar(0x2028)));
            QVERIFY(!text.section('\n', 0, 1).contains("coding"));
            for (const QString& line : text.split('\n').filter(QRegularExpression("a\"b|[$]e[{]|<b>")))
                QVERIFY2(line.contains(QRegularExpression("^(#|--|//) ")), qPrintable(line));
        }
    }

    void importsNginxDirectives()
    {
        const auto importPolicy = [](const char* text) { return formatOptionalPolicy(Policy::parse(text)); };
        QCOMPARE(
            importPolicy("limit_req_zone $binary_remote_addr zone=one:10m rate=1r/s\r\nlimit_req zone=one burst=5"),
            "nginx rate=1r/s burst=5");
        QCOMPARE(
            importPolicy(
                "\uFEFFlimit_req_zone $remote_addr zone=a:1m rate=1r/s; # old Mac\r\u00A0limit_req zone=a burst=5;"),
            "nginx rate=1r/s burst=5");
        QCOMPARE(
            importPolicy("http { # don't limit_req zone=old;\n"
                         "limit_req_zone \"${remote_addr}:$uri\" zone=ip:10m\n"
                         "rate=30r/m;\n"
                         "limit_req_zone $server_name zone=all:1m rate=100r/s; limit_req_zone $http_x_key "
                         "zone=unused:1m rate=1r/s;\n"
                         "server { add_header X \"a;b}\"; location ~ \\.php$ { limit_req zone=ip burst=12 delay=8; "
                         "limit_req nodelay zone=all; }\n"
                         "location /b { limit_req zone=all nodelay; limit_req zone=ip delay=8 burst=12; "
                         "limit_req_status 429; }\n"),
            "nginx rate=30r/m burst=12 delay=8 key=client+path and nginx rate=100r/s nodelay key=global");
        const Policy keyed =
            Policy::parse("nginx rate=5r/s key=user+method and nginx rate=9r/m burst=2 key=http_x_key");
        QCOMPARE(formatOptionalPolicy(Policy::parse(exporter::exportPolicy(keyed, "nginx").text)),
                 formatOptionalPolicy(keyed));
    }

    void invalidNginxDirectivesReportCause()
    {
        const std::string zone = "limit_req_zone $key zone=one:1m rate=1r/s;";
        const std::vector<std::pair<std::string, QString>> cases{
            {zone, "Paste its limit_req line"},
            {"limit_req zone=two;", "declares the zone 'two'"},
            {"# limit_req zone=one;", "outside comments"},
            {zone + "limit_req zone=one brust=3;", "Did you mean 'burst'?"},
            {zone + "limit_req zone=one burst=;", "burst needs"},
            {zone + "limit_req burst=3;", "needs zone="},
            {"limit_req_zone;", "needs a key"},
            {"limit_req_zone $a zone=one:1m;", "needs a rate"},
            {"limit_req_zone \"$a zone=one:1m;", "never closed"},
            {zone + "limit_req_zone $key zone=one:1m rate=2r/s;", "declared twice"},
            {zone + "map $a $key { 0 ''; } limit_req zone=one;", "map block"},
            {zone + "location /a { limit_req zone=one; } location /b { limit_req zone=one burst=1; }",
             "'location /a' and 'location /b'"},
        };
        for (const auto& testCase : cases)
            VERIFY_CONTAINS(captureInputError([&] { Policy::parse(testCase.first); }), testCase.second);
    }

    void footprintAccountsForExpiry()
    {
        traffic::TraceBuilder builder{{0, 100'000, 200'000, 10 * second}, {}, {{{"client"}, {0, 1, 1, 2}, {}}}};
        for (const char* name : {"a", "b", "c"})
            builder.keys.front().names.add(name);
        const analysis::RedisFootprint footprint = analysis::estimateRedisFootprint(
            analysis::replayTrace(std::move(builder).build(), Policy::parse("token-bucket rate=1/s burst=1")));
        QCOMPARE(footprint.peakKeys, 2);
        QCOMPARE(footprint.callsPerSecond, 0.4);
        QCOMPARE(footprint.peakCallsPerSecond, 3.0);
        QCOMPARE(footprint.commandsPerSecond, 1.1);
    }

    void exportCommandPrintsConfigAndDifferences()
    {
        const auto runExport = [](const QStringList& extraArguments) {
            return runProgram(getProgramPath("sluice-cli"),
                              QStringList{"export", "--policy", "fixed-window limit=2 window=1s"} + extraArguments,
                              "time_us,key,cost\n0,a,2\n0,a,1\n");
        };
        const ProcessResult plain = runExport({"--to", "nginx", "-"});
        QCOMPARE(plain.exitCode, 0);
        VERIFY_CONTAINS(QString(plain.output), "limit_req zone=sluice_1 burst=1 nodelay;");
        VERIFY_CONTAINS(plain.errorOutput, "nginx has no fixed-window");
        VERIFY_CONTAINS(plain.errorOutput, "1 of 2 decisions");
        QCOMPARE(runExport({"--to", "lua"}).errorOutput, "");
        // Envoy's model could count costs, but Envoy does not.
        QCOMPARE(QJsonDocument::fromJson(runExport({"--to", "envoy", "--json", "-"}).output)["differing_decisions"], 1);
        const ProcessResult misspelled = runExport({"--to", "ngnix"});
        QCOMPARE(misspelled.exitCode, 2);
        VERIFY_CONTAINS(misspelled.errorOutput, "Did you mean 'nginx'?");
    }
};

SLUICE_TEST(ExportTest);

} // namespace
} // namespace sluice::testing

#include "export_test.moc"
