#include "tests/support/files.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonDocument>

#include <csignal>

namespace sluice::testing {
namespace {

class TerminationTest : public QObject {
    Q_OBJECT

    static void addSignalRows()
    {
        QTest::addColumn<int>("signalNumber");
        QTest::newRow("SIGINT") << SIGINT;
        QTest::newRow("SIGTERM") << SIGTERM;
        QTest::newRow("SIGHUP") << SIGHUP;
    }

    static void startProgram(QProcess& process, const QString& name, const QStringList& arguments)
    {
        // The test runner may itself be under nohup.
        process.setChildProcessModifier([] { std::ignore = std::signal(SIGHUP, SIG_DFL); });
        process.start(getProgramPath(name), arguments);
        QVERIFY(process.waitForStarted());
    }

    static void sendSignal(const QProcess& process)
    {
        QFETCH(const int, signalNumber);
        QVERIFY(process.processId() > 0);
        QCOMPARE(kill(static_cast<pid_t>(process.processId()), signalNumber), 0);
    }

    static void verifyKilledBySignal(QProcess& process)
    {
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
    }

    static QByteArray makeTraffic(int keyCount)
    {
        QByteArray table = "time,key\n";
        for (int index = 0; index < keyCount; ++index)
            table += "10,user" + QByteArray::number(index) + '\n';
        return table;
    }

    static std::int64_t countKeys(Server& server) { return server.runCommand({"DBSIZE"}).integer; }

private slots:
    void windowRemovesRunKeys_data() { addSignalRows(); }
    void windowRemovesRunKeys()
    {
        Server server;
        const TemporaryDirectory scratch;
        QProcess process;
        process.setEnvironment(QProcess::systemEnvironment() << "XDG_CONFIG_HOME=" + scratch.path());
        startProgram(process, "sluice", {scratch.writeFile("a.csv", makeTraffic(500)), "--redis", server.getUrl()});
        waitUntil([&] { return countKeys(server) > 100; });
        sendSignal(process);
        verifyKilledBySignal(process);
        QCOMPARE(countKeys(server), 0);
    }

    void replayRemovesRunKeys_data() { addSignalRows(); }
    void replayRemovesRunKeys()
    {
        Server server;
        const TemporaryDirectory scratch;
        QProcess process;
        startProgram(process, "sluice-cli",
                     {"replay", scratch.writeFile("a.csv", makeTraffic(200'000)), "--redis", server.getUrl(),
                      "--policy", "fixed-window limit=9 window=1d"});
        waitUntil([&] { return countKeys(server) > 100; });
        sendSignal(process);
        verifyKilledBySignal(process);
        QCOMPARE(countKeys(server), 0);
    }

    void interruptedInjectionHasNoErrors_data() { addSignalRows(); }
    void interruptedInjectionHasNoErrors()
    {
        Server server;
        QProcess process;
        startProgram(process, "sluice-cli",
                     {"inject", "--json", "--redis", server.getUrl(), "--policy", "fixed-window limit=9 window=1d",
                      "--traffic", "steady rate=2000/s for=2m key=ann"});
        waitUntil([&] { return !server.listKeys("*ann").isEmpty(); });
        // Keeps requests in flight while the signal is handled.
        server.runCommand({"CLIENT", "PAUSE", "400"});
        sendSignal(process);
        verifyKilledBySignal(process);
        const QJsonDocument report = QJsonDocument::fromJson(process.readAllStandardOutput());
        QCOMPARE(report["errors"].toInt(-1), 0);
        QCOMPARE(report["allowed"].toInt() + report["rejected"].toInt(), report["sent"].toInt(-1));
    }
};

SLUICE_TEST(TerminationTest);

} // namespace
} // namespace sluice::testing

#include "termination_test.moc"
