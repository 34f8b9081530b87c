#include "tests/support/files.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace sluice::testing {
namespace {

class CliTest : public QObject {
    Q_OBJECT

    const QByteArray m_table = "time_us,key,cost\n0,a,1\n0,a,1\n0,a,1\n500000,=b,3\n";

private slots:
    void traceDescribesStandardInput()
    {
        const QJsonObject expected{{"format", "csv"}, {"events", 4},        {"skipped_lines", 1}, {"distinct_keys", 2},
                                   {"first_us", 0},   {"last_us", 500'000}, {"total_cost", 6}};
        const QJsonObject actual = runCliAsJson({"trace", "-"}, m_table + "soon,a,1\n");
        for (const QString& name : expected.keys())
            QCOMPARE(actual[name], expected[name]);
        VERIFY_CONTAINS(runCli({"trace", "-"}, m_table + "soon,a,1\n").errorOutput, "line 6: 'soon' is not a time");
    }

    void replayMatchesInProcessAndInRedis()
    {
        Server server;
        const QStringList replay{"replay", "--policy", "token-bucket rate=1/s burst=1 max-wait=1s", "-"};
        for (const QStringList& engine : {QStringList(), QStringList{"--redis", server.getUrl()}}) {
            QCOMPARE(runCli(replay + engine + QStringList("--decisions"), m_table).output,
                     "time_us,key,cost,outcome,delay_us,remaining,retry_after_us\n0,a,1,allow,0,0,\n0,a,1,delay,"
                     "1000000,0,\n0,a,1,reject,,0,1000000\n500000,'=b,3,reject,,1,\n");
            const QJsonArray results =
                runCliAsJson(
                    replay + engine
                        + QStringList{"--policy", "fixed-window limit=3 window=1 min key=global on-reject=degrade"},
                    m_table)["results"]
                    .toArray();
            QCOMPARE(results[0].toObject()["keys_hit"], 2);
            const QJsonObject second{{"policy", "fixed-window limit=3 window=1m key=global on-reject=degrade"},
                                     {"allowed", 3},
                                     {"delayed", 0},
                                     {"rejected", 0},
                                     {"degraded", 1},
                                     {"errors", 0},
                                     {"keys_hit", 1}};
            QCOMPARE(results[1].toObject(), second);
        }
        QCOMPARE(server.listKeys(), QByteArrayList());
    }

    void generatedTrafficReplays()
    {
        const QByteArray table = runCli({"generate", "--traffic", "bursts size=10 every=1m key=ann"}).output;
        QVERIFY(table.startsWith("time_us,key,cost\n1767268800000000,ann,1\n"));
        const QStringList replay{"replay", "-", "--policy", "nginx rate=10r/s"};
        const QJsonValue result = runCliAsJson(replay, table)["results"].toArray().first();
        QCOMPARE(result["allowed"], 1);
        QCOMPARE(result["spread"]["allowed"], 10);
        QCOMPARE(runCliAsJson(replay + QStringList{"--retry", "retry-after"}, table)["results"]
                     .toArray()
                     .first()
                     .toObject()["allowed"],
                 4);
    }

    void injectionsShareANamedRun()
    {
        const Server server;
        const QStringList inject{
            "inject",  "--redis", server.getUrl(), "--run", "shared", "--traffic", "steady rate=200/s for=100ms",
            "--policy"};
        const QJsonObject first = runCliAsJson(inject + QStringList("sliding-log limit=30 window=1h"));
        QCOMPARE(first["sent"], 20);
        QCOMPARE(first["allowed"], 20);
        QVERIFY(first["lateness_us"]["p99"].isDouble() && first["latency_us"]["p50"].toInteger() > 0);
        QCOMPARE(runCliAsJson(inject + QStringList("sliding-log limit=30 window=1h"))["rejected"], 10);
        const ProcessResult other = runCli(inject + QStringList("sliding-log limit=31 window=1h"));
        QCOMPARE(other.exitCode, 2);
        VERIFY_CONTAINS(other.errorOutput, "is in use with sliding-log limit=30");
    }

    void serverFailureGivesStatus3AndErrorCounts()
    {
        Server server;
        server.runCommand({"ACL", "SETUSER", "default", "-psetex"});
        const QStringList replay{"replay", "-", "--json", "--policy", "nginx rate=1r/s", "--redis"};
        const ProcessResult refused = runCli(replay + QStringList(server.getUrl()), m_table);
        QCOMPARE(refused.exitCode, 3);
        QCOMPARE(QJsonDocument::fromJson(refused.output)["results"][0]["errors"], 4);
        QCOMPARE(runCli(replay + QStringList("127.0.0.1:" + QString::number(findFreePort())), m_table).exitCode, 3);
    }

    void interruptedInjectionPrintsResults()
    {
        Server server;
        QProcess process;
        process.start(getProgramPath("sluice-cli"),
                      {"inject", "--json", "--redis", server.getUrl(), "--policy", "fixed-window limit=9 window=1d",
                       "--traffic", "steady rate=100/s for=1h key=ann"});
        waitUntil([&] { return !server.listKeys("*ann").isEmpty(); });
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
        QVERIFY(QJsonDocument::fromJson(process.readAllStandardOutput())["sent"].toInt() > 0);
    }

    void tuneComparesCurrentAndNeverOverwritesInput()
    {
        const TemporaryDirectory directory;
        const QString file = directory.writeFile("a.csv", m_table);
        const QJsonObject result = runCliAsJson({"tune", file, "--current", "fixed-window limit=1 window=1s"});
        QCOMPARE(result["current"]["rejected"], 3);
        QCOMPARE(runCli({"tune", file, "--report", directory.path() + "/./a.csv"}).exitCode, 2);
        QCOMPARE(readFileContents(file), m_table);
    }

    void exportDoesNotLimitExemptClients()
    {
        const QByteArray table = "time_us,key\n900000,192.0.2.1\n1000000,192.0.2.1\n1000000,192.0.2.2\n";
        const QStringList command{"export", "-", "--to", "nginx", "--policy", "fixed-window limit=1 window=1s"};
        QCOMPARE(runCliAsJson(command, table)["differing_decisions"], 1);
        const QJsonObject withExempt = runCliAsJson(command + QStringList{"--exempt", "192.0.2.1"}, table);
        QCOMPARE(withExempt["differing_decisions"], 0);
        VERIFY_CONTAINS(withExempt["text"].toString(), "192.0.2.1 1;");
        QCOMPARE(runCliAsJson(command + QStringList{"--exempt", "192.0.2.0/24"}, table)["differing_decisions"], 0);
        VERIFY_CONTAINS(runCli({"export", "--to", "nginx", "--policy", "nginx rate=1r/s and nginx rate=9r/m",
                                "--exempt", "2001:DB8::5"})
                            .output,
                        "2001:db8::5 1;");
    }

    void exportReportsClientKeyDifferences()
    {
        const auto runExport = [](const QStringList& flags) {
            return runCliAsJson(QStringList{"export", "-", "--to", "nginx", "--policy", "nginx rate=1r/s"} + flags,
                                "time,remote_addr,x_forwarded_for,client_id,api_key\n1,10.0.0.1,192.0.2.1,ann,k\n");
        };
        const auto getDifferences = [&](const QStringList& flags) {
            return runExport(flags)["differences"].toVariant().toStringList().join(' ');
        };
        QCOMPARE(runExport({"--key", "remote_addr"})["text"], runExport({})["text"]);
        QCOMPARE(getDifferences({}), "");
        VERIFY_CONTAINS(getDifferences({"--hops", "1"}), "real_ip_header");
        VERIFY_CONTAINS(getDifferences({"--ipv4-prefix", "24"}), "limits each address separately");
        QVERIFY(runExport({"--ipv4-prefix", "24"})["differing_decisions"].isNull());
        VERIFY_CONTAINS(getDifferences({"--key", "client_id"}), "request header client-id");
        VERIFY_CONTAINS(getDifferences({"--key", "token"}), "request header authorization");
    }

    void checkAcceptsClientNamesAndRequiresOrdinaryClient()
    {
        const TemporaryDirectory directory;
        const auto runCheck = [&,
                               file = directory.writeFile("a.csv", m_table).toUtf8()](const QByteArray& extraTargets) {
            return runCli(
                {"check",
                 directory.writeFile(
                     "a.sluice",
                     R"({"format": "sluice-scenario", "version": 1, "traffic": {"files": [")" + file
                         + R"("]}, "policies": ["gcra rate=1/s max-burst=2", "fixed-window limit=2 window=1s"], "targets": {"max-keys-hit": "50%", )"
                         + extraTargets + "}}")});
        };
        QCOMPARE(runCheck(R"("max-rejected": "25%")").exitCode, 1);
        VERIFY_CONTAINS(runCheck(R"("exempt": ["=b"])").output, "It limits 1 of 1 ordinary clients");
        const ProcessResult allExempt = runCheck(R"("exempt": "a, =b")");
        QCOMPARE(allExempt.exitCode, 2);
        VERIFY_CONTAINS(allExempt.errorOutput, "no ordinary client to tune for");
    }

    void emptyValueDoesNotConsumeNextArgument()
    {
        QCOMPARE(runCliAsJson({"trace", "--where=", "-"}, m_table)["events"], 4);
    }

    void unexpectedUrlIsRedacted()
    {
        const ProcessResult result =
            runCli({"generate", "--traffic", "steady rate=1/s", "redis://ann:secret@localhost"});
        VERIFY_CONTAINS(result.errorOutput, "Unexpected argument URL.");
        QVERIFY(!result.errorOutput.contains("secret"));
    }

    void badUsageGivesStatus2_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("message");
        QTest::newRow("command") << QStringList{"repaly"} << "Did you mean 'replay'?";
        QTest::newRow("option") << QStringList{"replay", "-", "--polcy", "gcra"} << "Did you mean '--policy'?";
        QTest::newRow("no policy") << QStringList{
            "replay", "-"} << "The option --policy is missing. Add --policy POLICY. See sluice-cli replay --help.";
        const auto addRow = [](const char* line, const char* message) {
            QTest::newRow(line) << QString(line).split(' ') << message;
        };
        addRow("trace", "No FILE was given. Add a FILE after trace.");
        addRow("check a b", "check takes one FILE. Remove the others.");
        addRow("trace - --key", "--key has no value. Write --key TEXT.");
        addRow("replay - --policy a --policy b --policy", "--policy has no value. Write --policy POLICY.");
        addRow("trace - --key a --key b", "--key was given 2 times. Give it only once.");
        addRow("inspect --policy a --policy b", "--policy was given 2 times. Give it only once.");
        addRow("trace - --json=maybe", "--json takes no value. Write only --json.");
        addRow("inspect --mask", "--mask works only with --save. Add --save, or remove --mask.");
        addRow("inspect --watch 1s --snapshot a", "--snapshot cannot be used with --watch. Remove one of them.");
        addRow("generate --traffic steady rate=1/s", "Unexpected argument 'rate=1/s'. Remove it, or put quotes");
        addRow("--json trace -", "The first argument must be a command.");
        QTest::newRow("policy") << QStringList{"replay", "-", "--policy", "gcra rate=1/s max-brust=1"}
                                << "Did you mean 'max-burst'?";
        QTest::newRow("field") << QStringList{"replay", "-", "--policy", "nginx rate=1r/s key=path"}
                               << "keyed by 'path'";
        QTest::newRow("format") << QStringList{"trace", "-", "--format", "cvs"} << "Did you mean 'csv'?";
        QTest::newRow("address") << QStringList{"replay", "-", "--policy", "nginx rate=1r/s", "--redis", ""}
                                 << "needs a host";
    }

    void badUsageGivesStatus2()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, message);
        const ProcessResult result = runCli(arguments, m_table);
        QCOMPARE(result.exitCode, 2);
        QCOMPARE(result.output, "");
        VERIFY_CONTAINS(result.errorOutput, message);
    }
};

SLUICE_TEST(CliTest);

} // namespace
} // namespace sluice::testing

#include "cli_test.moc"
