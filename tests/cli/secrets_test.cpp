#include "core/scenario/scenario.h"
#include "core/secrets/masking.h"
#include "tests/support/files.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace sluice::testing {
namespace {

QString mask(const QByteArray& secret)
{
    return QString::fromStdString(secrets::maskValue(secret.toStdString()));
}

class SecretsTest : public QObject {
    Q_OBJECT

    const QByteArray m_shapedSecret = "sk-live-Zx81kQw0pLm3Vt7YbN52";
    const QByteArray m_plainSecret = "9f2b7c1e4d6a8053b1c2";
    const TemporaryDirectory m_directory;
    const QString m_log =
        m_directory.writeFile("a.csv",
                              "time_us,api_key\n" + ("1," + m_shapedSecret + "\n2," + m_plainSecret + '\n').repeated(20)
                                  + "3,other\n," + m_plainSecret + '\n');
    const QString m_policy = "fixed-window limit=2 window=1h";

    [[nodiscard]] bool hasSecret(const QByteArray& text) const
    {
        return text.contains(m_shapedSecret.mid(8, 12)) || text.contains(m_plainSecret.mid(4, 12));
    }

private slots:
    void noCommandPrintsOrSavesCredential()
    {
        const QString report = m_directory.writeFile("r.html", "");
        for (const QStringList& command :
             QList<QStringList>{{"trace"},
                                {"trace", "--json"},
                                {"replay", "--policy", m_policy, "--decisions"},
                                {"tune", "--current", m_policy, "--report", report, "--abuser", m_plainSecret},
                                {"tune", "--exempt", m_plainSecret + "x"},
                                {"trace", "--cost", "api_key"},
                                {"export", "--policy", m_policy, "--to", "lua", "--exempt", m_plainSecret, "--exempt",
                                 m_shapedSecret}}) {
            const ProcessResult masked = runCli(command + QStringList{m_log, "--key", "api_key"});
            QVERIFY2(!hasSecret(masked.output + masked.errorOutput.toUtf8() + readFileContents(report)),
                     qPrintable(command.join(' ') + masked.output + masked.errorOutput));
            const ProcessResult shown = runCli(command + QStringList{m_log, "--key", "api_key", "--show-secrets"});
            QVERIFY2(hasSecret(shown.output + shown.errorOutput.toUtf8()),
                     qPrintable(command.join(' ') + shown.errorOutput));
            QCOMPARE(masked.exitCode, shown.exitCode);
            QVERIFY(QFile::resize(report, 0));
        }
    }

    void unmatchedExemptEntryIsMaskedInExport()
    {
        for (const QStringList& flags :
             QList<QStringList>{{"--policy", m_policy + " key=api_key"}, {"--policy", m_policy, "--key", "api_key"}}) {
            const ProcessResult result = runCli(QStringList{"export", "--to", "go", "--exempt", m_plainSecret} + flags);
            VERIFY_CONTAINS(result.errorOutput, mask(m_plainSecret));
            QVERIFY(!hasSecret(result.output + result.errorOutput.toUtf8()));
        }
    }

    void fullOrMaskedValueSelectsClient()
    {
        const QByteArray bearer = "Bearer " + m_plainSecret;
        const QString log = m_directory.writeFile(
            "b.csv", "time_us,authorization\n" + ("1," + bearer + '\n').repeated(5) + "2,other\n");
        const auto countRejected = [&](const QString& key, const QString& exempt) {
            return runCliAsJson({"tune", log, "--key", key, "--exempt", exempt, "--current", m_policy})
                .value("current")
                .toObject()
                .value("rejected");
        };
        for (const QString& value : {QString(bearer), QString(m_plainSecret), mask(bearer), mask(m_plainSecret)}) {
            QCOMPARE(runCliAsJson({"trace", log, "--where", "authorization=" + value})["events"], 5);
            QCOMPARE(countRejected("authorization", value), 0);
        }
        QCOMPARE(countRejected("token", bearer), 0);
        QVERIFY(
            !hasSecret(runCli({"trace", "-"}, "2026-01-01T00:00:00Z,1.1.1.1," + bearer + '\n').errorOutput.toUtf8()));
    }

    void clientIdAfterCredentialNameIsMasked()
    {
        Server server;
        server.runCommand({"SET", "rl:api_key:" + m_plainSecret, "7", "EX", "600"});
        const QString snapshot = m_directory.filePath("named.json");
        const QStringList live{"inspect", "--redis", server.getUrl(), "--policy", m_policy};
        const ProcessResult result = runCli(live + QStringList{"--json", "--save", snapshot});
        QVERIFY2(!hasSecret(result.output + runCli(live).output + readFileContents(snapshot)), result.output);
        for (const QStringList& source : {live, QStringList{"inspect", "--snapshot", snapshot}}) {
            for (const QString& id : {QString(m_plainSecret), mask(m_plainSecret)})
                QCOMPARE(runCliAsJson(source + QStringList{"--client", id})["limiters"][0]["state"], "blocked");
        }
    }

    void redisKeysAreMaskedAndFoundByFullValue()
    {
        Server server;
        QCOMPARE(
            runCli({"inject", "--redis", server.getUrl(), "--policy", m_policy, "--traffic", m_log, "--key", "api_key"})
                .exitCode,
            0);
        QVERIFY(!hasSecret(server.listKeys().join(' ')));
        for (const QByteArray& secret : {m_shapedSecret, m_plainSecret}) {
            const QJsonValue client =
                runCliAsJson({"inspect", "--redis", server.getUrl(), "--client", secret})["limiters"][0];
            QCOMPARE(client["client"].toString(), mask(secret));
            QCOMPARE(client["state"], "blocked");
        }
    }

    void inspectMasksKeysOfOtherLibraries()
    {
        Server server;
        server.runCommand({"SET", "rlflx:" + m_shapedSecret, "12", "EX", "600"});
        server.runCommand({"SET", "rlflx:ann", "1", "EX", "600"});
        server.runCommand({"SET", "cache:" + m_shapedSecret + ":profile", "x"});
        const QString snapshot = m_directory.filePath("s.json");
        const QStringList live{"inspect", "--redis", server.getUrl(), "--policy", m_policy};
        for (const QStringList& flags :
             QList<QStringList>{{"--save", snapshot}, {"--json"}, {"--client", m_shapedSecret}}) {
            const ProcessResult result = runCli(live + flags);
            QVERIFY2(!hasSecret(result.output + result.errorOutput.toUtf8() + readFileContents(snapshot)),
                     result.output);
            VERIFY_CONTAINS(result.output, mask(m_shapedSecret));
        }
        for (const QStringList& source : {live, live + QStringList{"--layout", "rate-limiter-flexible"},
                                          QStringList{"inspect", "--snapshot", snapshot}}) {
            for (const QString& id : {QString(m_shapedSecret), mask(m_shapedSecret)}) {
                const QJsonArray clients = runCliAsJson(source + QStringList{"--client", id})["limiters"].toArray();
                QCOMPARE(clients.size(), 1);
                QCOMPARE(clients[0]["state"], "blocked");
            }
        }
        QVERIFY(hasSecret(runCli(live + QStringList("--show-secrets")).output));
    }

    void scenarioHoldsNoCredentialAndKeepsItsMeaning()
    {
        const QString path = m_directory.filePath("a.sluice");
        const scenario::Scenario scenario{
            {.files = {m_log}, .import = {.key = "api_key", .where = "api_key!=" + m_shapedSecret.toStdString()}},
            {Policy::parse(m_policy.toStdString())},
            {{"max-rejected", "0%"}, {"exempt", m_plainSecret.toStdString()}}};
        scenario::writeScenario(scenario, path);
        QVERIFY(!hasSecret(readFileContents(path)));
        // Only the exempt client exceeds the limit, once the other one is filtered out.
        const QJsonObject result = runCliAsJson({"check", path});
        QCOMPARE(result["met"], true);
        QCOMPARE(result["notices"], QJsonArray());
    }
};

SLUICE_TEST(SecretsTest);

} // namespace
} // namespace sluice::testing

#include "secrets_test.moc"
