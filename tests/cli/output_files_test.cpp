#include "tests/support/files.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

class OutputFilesTest : public QObject {
    Q_OBJECT

    const QByteArray m_table = "time_us,key\n1,a\n2,b\n";

private slots:
    void outputReplacesOnlyItsOwnKind()
    {
        Server server;
        server.runCommand({"SET", "rlflx:ann", "1", "EX", "600"});
        const TemporaryDirectory directory;
        const QString log = directory.writeFile("access.log.1", m_table);
        for (const QStringList& command :
             QList<QStringList>{{"tune", log, "--report"}, {"inspect", "--redis", server.getUrl(), "--save"}}) {
            // A log is empty just after rotation, and the server still writes to it.
            for (const QByteArray& contents :
                 {m_table, QByteArray(), QByteArray(R"({"ts": 1, "note": "pttl_ms <html>"})")}) {
                const QString path = directory.writeFile("access.log", contents);
                const ProcessResult refused = runCli(command + QStringList(path));
                QCOMPARE(refused.exitCode, 2);
                VERIFY_CONTAINS(refused.errorOutput, "--force");
                QCOMPARE(readFileContents(path), contents);
                QCOMPARE(runCli(command + QStringList{path, "--force"}).exitCode, 0);
                QVERIFY(readFileContents(path) != contents);
                QCOMPARE(runCli(command + QStringList(path)).exitCode, 0);
            }
        }
    }

    void outputDoesNotReplaceInputOfItsOwnKind()
    {
        const TemporaryDirectory directory;
        const QByteArray contents = readFileContents(getDataPath("live/snapshot-1.json"));
        const QString snapshot = directory.writeFile("s.json", contents);
        QVERIFY(QFile::link(snapshot, directory.filePath("link.json")));
        VERIFY_CONTAINS(
            runCli({"inspect", "--snapshot", snapshot, "--save", directory.filePath("link.json")}).errorOutput,
            "would replace the input file");
        QCOMPARE(readFileContents(snapshot), contents);
    }
};

SLUICE_TEST(OutputFilesTest);

} // namespace
} // namespace sluice::testing

#include "output_files_test.moc"
