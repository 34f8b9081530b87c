#include "core/tune/tuning_targets.h"
#include "tests/ui/window_fixture.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QPlainTextEdit>

namespace sluice::testing {
namespace {

class ExportDialogTest : public QObject {
    Q_OBJECT

    const QByteArray m_csv = "time_us,key,cost\n900000,a,1\n1000000,a,1\n";

private slots:
    void showsCopiesAndSavesExport()
    {
        WindowFixture fixture(m_csv, {"fixed-window limit=1 window=1s"});
        fixture.clickButton("exportPolicyButton");
        VERIFY_CONTAINS(fixture.getLabelText("exportDifferences"), "nginx has no fixed-window");
        QTRY_VERIFY(fixture.getLabelText("exportEffect").contains("1 of 2 decisions"));
        fixture.findWidget<QComboBox>("exportTarget")->setCurrentText("Redis Lua script");
        QTRY_VERIFY(fixture.getLabelText("exportEffect").contains("are the same"));
        fixture.clickButton("copyExport");
        const QString script = QApplication::clipboard()->text();
        VERIFY_CONTAINS(script, "EVALSHA");

        fixture.clickButton("saveExport");
        auto* fileDialog = fixture.window.findChild<QFileDialog*>();
        emit fileDialog->fileSelected(fixture.directory.filePath("absent/a.lua"));
        QVERIFY(!fixture.getLabelText("exportError").isEmpty());
        emit fileDialog->fileSelected(fixture.directory.filePath("a.lua"));
        QCOMPARE(QString(readFileContents(fixture.directory.filePath("a.lua"))), script);
    }

    void exportExcludesClientsExemptedInTune()
    {
        WindowFixture fixture(m_csv + "1000000,b,1\n", {"fixed-window limit=1 window=1s"});
        tune::TargetStrings targets;
        tune::markClient(targets, *fixture.getSimulation().getWorkload()->getTrace().getPrimaryKeyColumn().names, 0,
                         "exempt");
        fixture.getSimulation().setTargets(targets);
        fixture.clickButton("exportPolicyButton");
        QTRY_VERIFY(fixture.getLabelText("exportEffect")
                        .contains("all 1 decisions are the same. Exempt clients are excluded."));
        VERIFY_CONTAINS(fixture.getLabelText("exportDifferences"), "Exempt them manually: a");
    }

    void pastedNginxConfigSetsPolicy()
    {
        WindowFixture fixture(m_csv, {"fixed-window limit=1 window=1s"});
        auto* line = fixture.findWidget<QWidget>("policyEditor")->findChild<QPlainTextEdit*>("line");
        line->setPlainText(
            "limit_req_zone $binary_remote_addr zone=a:1m rate=5r/s;\nlimit_req zone=a burst=9 nodelay;");
        fixture.waitUntilIdle();
        QCOMPARE(fixture.getSimulation().getPolicies().front().toNotation(), "nginx rate=5r/s burst=9 nodelay");
    }
};

SLUICE_TEST(ExportDialogTest);

} // namespace
} // namespace sluice::testing

#include "export_dialog_test.moc"
