#include "tests/support/files.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

class LoggingTest : public QObject {
    Q_OBJECT

    /// Returns the lines that the program logs in Sluice's categories.
    static QString captureLog(const QString& rules, const QString& program, const QStringList& arguments)
    {
        const QStringList command{"QT_FORCE_STDERR_LOGGING=1", "QT_LOGGING_RULES=" + rules, getProgramPath(program)};
        const ProcessResult result = runProgram("env", command + arguments, "time,key\n1,alice\nbad,alice\n");
        return result.errorOutput.split('\n').filter("sluice.").join('\n');
    }

private slots:
    void logIsOptInAndHasNoPasswordsOrKeyNames()
    {
        Server server({"--requirepass", "hunter2"}, "hunter2");
        server.runCommand({"SET", "rlflx:alice", "3", "EX", "600"});
        const TemporaryDirectory directory;
        const QString url = "unix://:%1@" + server.getEndpoint().socketPath;
        const auto captureAll = [&](const QString& rules) {
            return QStringList{
                captureLog(rules, "sluice-cli", {"inspect", "--redis", url.arg("hunter2"), "--client", "alice"}),
                captureLog(rules, "sluice-cli", {"inspect", "--redis", url.arg("hunter3")}),
                captureLog(rules, "sluice",
                           {"-", "--redis", url.arg("hunter2"), "--screenshot", directory.filePath("a.png")})}
                .join('\n');
        };
        QCOMPARE(captureAll("").trimmed(), "");
        const QString log = captureAll("sluice.*=true");
        for (const char* expected :
             {"sluice.redis: State: ready", "sluice.redis: State: failed", "sluice.inspect: Pass finished",
              "sluice.import: Read", "format: csv", "sluice.ui: Opening"})
            VERIFY_CONTAINS(log, expected);
        for (const char* secret : {"hunter", "alice", "rlflx"})
            QVERIFY2(!log.contains(secret), qPrintable(log));
    }
};

SLUICE_TEST(LoggingTest);

} // namespace
} // namespace sluice::testing

#include "logging_test.moc"
