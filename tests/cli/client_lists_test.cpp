#include "tests/support/files.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace sluice::testing {
namespace {

class ClientListsTest : public QObject {
    Q_OBJECT

    const TemporaryDirectory m_directory;
    /// Each client sends twice as many requests as the one before, so that a total identifies a set of clients.
    const QString m_log = [this] {
        QByteArray table = "time_us,client,x_forwarded_for,path\n";
        int count = 1;
        for (const QByteArray client :
             {"198.18.0.7", "[::ffff:198.18.0.200]:443", "198.18.1.7", "2001:db8::1", "Acme Corp", "0123456789abcdef"})
            table += ("1," + client + ",\"" + client + ", 10.0.0.1\",/a\n").repeated(std::exchange(count, count * 2));
        return m_directory.writeFile("a.csv", table);
    }();

    ProcessResult checkScenario(const QByteArray& lists, const QByteArray& key = "client")
    {
        return runCli(
            {"check", "--json",
             m_directory.writeFile(
                 "a.sluice",
                 R"({"format": "sluice-scenario", "version": 1, "traffic": {"files": ["a.csv"], "key": ")" + key
                     + R"("}, "policies": ["fixed-window limit=1 window=1s"], "targets": {"max-rejected": "100%", )"
                     + lists + "}}")});
    }

private slots:
    void filterMatchesAddressesOfNetwork_data()
    {
        QTest::addColumn<QString>("where");
        QTest::addColumn<int>("events");
        QTest::newRow("in") << "client=198.18.0.0/24" << 3;
        QTest::newRow("not in") << "client!=198.18.0.0/24" << 60;
        QTest::newRow("odd prefix") << "client=198.18.0.128/25" << 2;
        QTest::newRow("host bits") << "client=198.18.1.9/23" << 7;
        QTest::newRow("both families") << "client=0.0.0.0/0,2001:DB8::/32" << 15;
        QTest::newRow("mapped") << "client=::ffff:198.18.1.0/120" << 4;
        QTest::newRow("other field") << "forwarded=198.18.0.0/24" << 3;
    }
    void filterMatchesAddressesOfNetwork()
    {
        QFETCH(QString, where);
        QTEST(runCliAsJson({"trace", m_log, "--where", where})["events"].toInt(), "events");
    }

    void malformedNetworkIsRefused()
    {
        for (const QString network : {"198.18.0.0/33", "198.18.0/24", "2001:db8::/129", "198.18.0.0/255.255.255.0"}) {
            for (const QStringList& command :
                 QList<QStringList>{{"trace", "--where", "client!=" + network}, {"tune", "--exempt", network}})
                VERIFY_CONTAINS(runCli(command + QStringList(m_log)).errorOutput,
                                "'" + network + "' is not a valid network");
        }
    }

    void scenarioEntriesMatchClients_data()
    {
        QTest::addColumn<QByteArray>("lists");
        QTest::addColumn<int>("rejected");
        // With nobody exempt, 57 of the 63 requests are rejected.
        QTest::newRow("network") << QByteArray(R"("exempt": ["198.18.0.0/23"])") << 57 - 1 - 3;
        QTest::newRow("name with a space") << QByteArray(R"("exempt": ["Acme Corp"])") << 57 - 15;
        QTest::newRow("name like a digest") << QByteArray(R"("exempt": ["0123456789abcdef"])") << 57 - 31;
        QTest::newRow("other spelling") << QByteArray(R"("exempt": "2001:0DB8:0::1")") << 57 - 7;
        QTest::newRow("address before network")
            << QByteArray(R"("exempt": "198.18.0.0/23", "abusers": "198.18.1.7")") << 57 - 1;
    }
    void scenarioEntriesMatchClients()
    {
        QFETCH(QByteArray, lists);
        const QJsonDocument result = QJsonDocument::fromJson(checkScenario(lists).output);
        QTEST(result["results"][0]["rejected"].toInt(), "rejected");
        QCOMPARE(result["notices"], QJsonArray());
    }

    void networkMatchesFieldOfCompositeKey()
    {
        QCOMPARE(QJsonDocument::fromJson(
                     checkScenario(R"("exempt": "198.18.0.0/23")", "path+client").output)["results"][0]["rejected"],
                 53);
    }

    void unmatchedEntryIsReported()
    {
        const ProcessResult checked = checkScenario(R"("abusers": ["Acme"], "exempt": ["203.0.113.0/24"])");
        QCOMPARE(checked.exitCode, 0);
        VERIFY_CONTAINS(checked.errorOutput, "no client 'Acme', '203.0.113.0/24'");
        const ProcessResult tuned = runCli({"tune", m_log, "--exempt", "203.0.113.0/24"});
        QCOMPARE(tuned.exitCode, 2);
        VERIFY_CONTAINS(tuned.errorOutput, "no client '203.0.113.0/24'");
    }

    void tuneAcceptsNetwork()
    {
        QCOMPARE(runCliAsJson({"tune", m_log, "--exempt", "198.18.0.0/23", "--current",
                               "fixed-window limit=1 window=1s"})["current"]
                     .toObject()["rejected"],
                 53);
    }

    void inspectFindsAddressesOfNetwork()
    {
        Server server;
        QCOMPARE(runCli({"inspect", "--redis", server.getUrl(), "--client", "198.18.0.0/33"}).exitCode, 2);
        for (const QByteArray client : {"198.18.0.7", "198.18.0.8:/login", "198.18.1.7", "1198.18.0.7"})
            server.runCommand({"SET", "rlflx:" + client, "1", "EX", "600"});
        QCOMPARE(runCliAsJson({"inspect", "--redis", server.getUrl(), "--client", "198.18.0.0/24"})["limiters"]
                     .toArray()
                     .size(),
                 2);
    }
};

SLUICE_TEST(ClientListsTest);

} // namespace
} // namespace sluice::testing

#include "client_lists_test.moc"
