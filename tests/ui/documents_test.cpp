#include "tests/ui/window_fixture.h"
#include "ui/shell/document_controller.h"
#include "ui/workshop/workshop_controller.h"
#include "ui/workshop/workshop_view.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSettings>
#include <QStandardPaths>
#include <QTableWidget>
#include <QUndoStack>

namespace sluice::testing {
namespace {

/// Import settings, scenarios and undo, in the window.
class DocumentsTest : public QObject {
    Q_OBJECT

    const QByteArray m_csv =
        "time,key,forwarded,path\n10,10.0.0.2,203.0.113.7,/a\n10,10.0.0.2,203.0.113.7,/a\n10,10.0.0.2,203.0.113.8,/b\n";
    const QString m_policy = "nginx rate=10r/s";

    static QString getLastStatePath()
    {
        return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/sluice/last.sluice";
    }

    static void submitText(WindowFixture& fixture, const QString& field, const QString& text)
    {
        fixture.typeText(field, text);
        QTest::keyClick(fixture.findWidget<QWidget>(field), Qt::Key_Return);
        fixture.waitUntilIdle();
    }

private slots:
    void restoresViewAndLesson()
    {
        WindowFixture(ui::LaunchOptions{.view = "workshop", .lessonId = "races"}).window.close();
        const WindowFixture fixture(ui::LaunchOptions{.persistState = true});
        QCOMPARE(&fixture.window.getCurrentView(), &fixture.window.getWorkshopView());
        QCOMPARE(fixture.window.getWorkshopView().getController().getLesson().id, "races");
        QSettings().clear();
    }

    void init()
    {
        QTest::failOnWarning(QRegularExpression("^(?!This plugin does not support)"));
        QFile::remove(getLastStatePath());
    }

    void coarseTimestampsShowBothResults()
    {
        WindowFixture fixture(m_csv, {m_policy});
        const auto* list = fixture.findWidget<QTableWidget>("policyList");
        QCOMPARE(list->item(0, 1)->text(), "33.3%");
        QCOMPARE(list->item(0, 2)->text(), "100%");
        QTest::keyClick(fixture.findWidget<QComboBox>("times"), Qt::Key_Down);
        fixture.waitUntilIdle();
        QCOMPARE(fixture.getKeyRows(), QStringList{"10.0.0.2 3 0"});
        QVERIFY(list->isColumnHidden(2));
    }

    void proxyNoticeOffersForwardedField()
    {
        WindowFixture fixture(m_csv, {m_policy});
        VERIFY_CONTAINS(fixture.getLabelText("trafficNotices"), "This may be your proxy");
        fixture.clickButton("useForwarded");
        QCOMPARE(fixture.getKeyRows(), (QStringList{"203.0.113.7 2 1", "203.0.113.8 1 0"}));
        submitText(fixture, "keyFields", "client+path");
        QCOMPARE(fixture.getKeyRows().first(), "203.0.113.7|/a 2 1");
    }

    void previewAssignsColumnRoles()
    {
        WindowFixture fixture(m_csv, {m_policy});
        fixture.dropFile(fixture.directory.writeFile("odd.csv", "when;who;weight\n5;ann;3\n6;bob;4\n"));
        VERIFY_CONTAINS(fixture.getLabelText("trafficError"), "no field 'time'");
        fixture.clickButton("importSettings");
        auto* preview = fixture.findWidget<QTableWidget>("preview");
        waitUntil([&] { return preview->rowCount() == 2; });
        for (const auto& [column, actionText] :
             {std::pair(0, "Use as the time"), {1, "Use as the key"}, {2, "Use as the cost"}}) {
            emit preview->horizontalHeader()->sectionClicked(column);
            auto* menu = fixture.findWidget<QMenu>("columnMenu");
            const QList<QAction*> actions = menu->actions();
            (*std::ranges::find(actions, actionText, &QAction::text))->trigger();
            menu->close();
            fixture.waitUntilIdle();
        }
        QCOMPARE(fixture.getKeyRows(), (QStringList{"ann 1 0", "bob 1 0"}));
        QCOMPARE(fixture.getSimulation().getWorkload()->getTrace().getCost(1), 4);
        submitText(fixture, "import-where", "whom=bob");
        VERIFY_CONTAINS(fixture.getLabelText("importError"), "Did you mean 'who'?");
        submitText(fixture, "import-where", "who=bob");
        QCOMPARE(fixture.getLabelText("importOutcome"), "Requests: 1. Keys: 1.");
    }

    void retriesAddRequests()
    {
        WindowFixture fixture(m_csv, {m_policy});
        submitText(fixture, "retry", "at-once tries=2");
        QCOMPARE(fixture.getKeyRows(), QStringList{"10.0.0.2 7 6"});
        QCOMPARE(fixture.getCharts().first()->getTimeline().getTimes().size(), 7U);
        QVERIFY(!fixture.findWidget<QWidget>("inject")->isEnabled());
    }

    void followedFileUpdatesCharts()
    {
        WindowFixture fixture(m_csv, {m_policy});
        fixture.clickButton("importSettings");
        fixture.clickButton("follow");
        QFile file(fixture.directory.filePath("traffic.csv"));
        QVERIFY(file.open(QFile::Append));
        file.write("500,10.0.0.2,-,/\n");
        file.close();
        waitUntil([&] { return fixture.getCharts().first()->getTimeline().getTimes().size() == 4; });
        QVERIFY(fixture.getTimeView().getVisibleRange().contains(500 * second));
    }

    void undoAndRedoPolicyEdits()
    {
        WindowFixture fixture(m_csv, {m_policy});
        const auto getPolicyText = [&] {
            return fixture.findWidget<QWidget>("policyEditor")->findChild<QPlainTextEdit*>()->toPlainText();
        };
        const auto pressShortcut = [&](QKeySequence::StandardKey key) {
            fixture.window.centralWidget()->setFocus();
            QTest::keySequence(&fixture.window, key);
            fixture.waitUntilIdle();
        };
        fixture.typeText("burst", "5");
        fixture.clickButton("addPolicyButton");
        pressShortcut(QKeySequence::Undo);
        QCOMPARE(fixture.getCharts().size(), 1);
        QCOMPARE(getPolicyText(), "nginx rate=10r/s burst=5");
        pressShortcut(QKeySequence::Undo);
        QCOMPARE(getPolicyText(), m_policy);
        QCOMPARE(fixture.getKeyRows(), QStringList{"10.0.0.2 3 2"});
        pressShortcut(QKeySequence::Redo);
        QCOMPARE(fixture.getKeyRows(), QStringList{"10.0.0.2 3 0"});
    }

    void savedScenarioReopensAndRelinks()
    {
        WindowFixture first("time,key\n10,busy\n10,busy\n900,marker\n", {m_policy, "gcra rate=1/s max-burst=3"});
        first.getSimulation().selectKey(1);
        first.waitUntilIdle();
        first.getTimeView().setVisibleRange({890 * second, 905 * second});
        first.getTimeView().setCursor(901 * second);
        const QString path = first.directory.filePath("work.sluice");
        first.window.getDocuments().saveScenario(path);
        QVERIFY(!readFileContents(path).contains("marker"));
        const scenario::Scenario saved = first.window.getSimulateView().buildScenario();
        QVERIFY(WindowFixture(ui::LaunchOptions{{path}}).window.getSimulateView().buildScenario() == saved);

        QVERIFY(QFile::rename(first.directory.filePath("traffic.csv"), first.directory.filePath("moved.csv")));
        WindowFixture reopened(ui::LaunchOptions{{path}});
        VERIFY_CONTAINS(reopened.getLabelText("trafficError"), "traffic.csv: No such file");
        QVERIFY(reopened.findWidget<QWidget>("relink")->isVisible());
        reopened.window.getDocuments().reopenWithFile(first.directory.filePath("moved.csv"));
        reopened.waitUntilIdle();
        QCOMPARE(reopened.getLabelText("chartKey"), "marker");
        QCOMPARE(reopened.getCharts().size(), 2);
        QCOMPARE(reopened.getTimeView().getCursor(), 901 * second);
    }

    void scenarioImportsPolicyKeyFields()
    {
        WindowFixture fixture;
        const QString path = fixture.directory.filePath("paths.sluice");
        scenario::writeScenario(
            {{{fixture.directory.writeFile("a.csv", m_csv)}}, {Policy::parse("nginx rate=1r/s key=path")}, {}, {}},
            path);
        fixture.dropFile(path);
        QCOMPARE(fixture.getCharts().first()->getTimeline().key, "/a");
        QVERIFY(!fixture.window.findChild<QUndoStack*>()->canUndo());
    }

    void lastStatePersistsAcrossRestartOrCrash()
    {
        const TemporaryDirectory directory;
        {
            WindowFixture fixture(
                ui::LaunchOptions{.files = {directory.writeFile("a.csv", m_csv)}, .persistState = true});
            fixture.typeText("burst", "77");
            // The state must be on disk while the window is open, so that it survives a crash.
            waitUntil([] {
                return QFile::exists(getLastStatePath()) && readFileContents(getLastStatePath()).contains("burst=77");
            });
            fixture.typeText("burst", "78");
        }
        const WindowFixture restarted(ui::LaunchOptions{.persistState = true});
        QCOMPARE(restarted.getLabelText("trafficName"), "a.csv");
        QCOMPARE(restarted.findWidget<QLineEdit>("burst")->text(), "78");
    }

    void lastPoliciesPersistAfterLogRemoval()
    {
        const TemporaryDirectory directory;
        const QString first = directory.writeFile("a.csv", m_csv);
        WindowFixture(ui::LaunchOptions{.files = {first}, .persistState = true}).typeText("burst", "77");
        QVERIFY(QFile::remove(first));
        {
            WindowFixture rotated(ui::LaunchOptions{.persistState = true});
            VERIFY_CONTAINS(rotated.getLabelText("trafficError"), "a.csv");
            rotated.dropFile(directory.writeFile("b.csv", m_csv));
            QCOMPARE(rotated.findWidget<QLineEdit>("burst")->text(), "77");
        }
        const WindowFixture withLogArgument(
            ui::LaunchOptions{.files = {directory.writeFile("c.csv", m_csv)}, .persistState = true});
        QCOMPARE(withLogArgument.findWidget<QLineEdit>("burst")->text(), "77");
    }

    void saveErrorIsShownInAnyView()
    {
        WindowFixture fixture(m_csv, {m_policy});
        fixture.findWidget<QTabBar>("views")->setCurrentIndex(1);
        fixture.window.getDocuments().saveScenario(fixture.directory.filePath("limits.v2"));
        VERIFY_CONTAINS(fixture.getLabelText("fileError"), "nothing was saved");
        fixture.window.getDocuments().saveScenario(fixture.directory.filePath("limits.sluice"));
        QCOMPARE(fixture.getLabelText("fileError"), "");
    }

    void longWordWrapsAndIsCopiedExactly()
    {
        WindowFixture fixture(m_csv, {m_policy});
        const int windowWidth = fixture.window.width();
        const QString name = "<b>" + QString(200, 'm');
        fixture.dropFile(fixture.directory.writeFile(name, "nothing\n"));
        auto* error = fixture.findWidget<QLabel>("trafficError");
        for (const int extraWidth : {0, 100}) {
            fixture.window.resize(windowWidth + extraWidth, fixture.window.height());
            QTRY_VERIFY(error->height() >= error->heightForWidth(error->width()));
            const int minLineCount = error->fontMetrics().horizontalAdvance(name) / error->width();
            QVERIFY(minLineCount > 4);
            QVERIFY(error->heightForWidth(error->width()) > minLineCount * error->fontMetrics().height());
            QCOMPARE(fixture.window.width(), windowWidth + extraWidth);
        }
        error->setSelection(0, static_cast<int>(error->text().size()));
        QKeyEvent copyKey(QEvent::KeyPress, Qt::Key_C, Qt::ControlModifier);
        QApplication::sendEvent(error, &copyKey);
        QCOMPARE(QApplication::clipboard()->text(), error->text());
        VERIFY_CONTAINS(QApplication::clipboard()->text(), name);
    }

    void newerLastStateIsReportedAndPreserved()
    {
        const TemporaryDirectory directory;
        const QByteArray newerVersionJson = R"({"format": "sluice-scenario", "version": 2})";
        QDir().mkpath(QFileInfo(getLastStatePath()).path());
        QVERIFY(QFile::copy(directory.writeFile("newer", newerVersionJson), getLastStatePath()));
        {
            WindowFixture fixture(
                ui::LaunchOptions{.files = {directory.writeFile("a.csv", m_csv)}, .persistState = true});
            fixture.typeText("burst", "77");
            waitUntil([&] {
                return fixture.getLabelText("trafficError").contains("last.sluice: the file has format version 2");
            });
        }
        QCOMPARE(readFileContents(getLastStatePath()), newerVersionJson);
    }

    void everySampleOpensAndRejectsRequests()
    {
        WindowFixture fixture;
        for (QAction* sample : fixture.findWidget<QMenu>("samples")->actions()) {
            sample->trigger();
            fixture.waitUntilIdle();
            QCOMPARE(fixture.getLabelText("trafficError"), "");
            QVERIFY2(std::ranges::any_of(
                         fixture.getCharts(),
                         [](const auto* chart) { return chart->getTimeline().outcomeCounts.getRefusedCount() > 0; }),
                     qPrintable(sample->text()));
        }
    }

    void appReadsStandardInput()
    {
        const TemporaryDirectory directory;
        const QStringList arguments{"-", "--policy", "nginx rate=1r/s key=path", "--screenshot",
                                    directory.filePath("a.png")};
        QCOMPARE(runProgram(getProgramPath("sluice"), arguments, m_csv).exitCode, 0);
        VERIFY_CONTAINS(runProgram(getProgramPath("sluice"), arguments, "time,key\n1,a\n").errorOutput,
                        "a policy is keyed by 'path'");
    }

    void appSpoolsStandardInput_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("expectedError");
        QTest::newRow("file") << R"("$@" < "$0")" << "";
        QTest::newRow("pipe") << R"(cat "$0" | "$@")" << "";
        QTest::newRow("pipe that stays open") << R"((cat "$0"; until [ -e "$4" ]; do sleep 1; done) | "$@")" << "";
        QTest::newRow("closed") << R"("$@" <&-)" << "There are no requests in";
        QTest::newRow("directory") << R"("$@" < /)" << "Cannot read standard input: Is a directory.";
        QTest::newRow("failed write") << R"(trap '' XFSZ; ulimit -f 1000; "$@" < "$0")" << "File too large";
        QTest::newRow("no temporary directory") << R"(TMPDIR="$0" "$@" < "$0")" << "Set TMPDIR";
    }

    void appSpoolsStandardInput()
    {
        QFETCH(const QString, script);
        QFETCH(const QString, expectedError);
        const TemporaryDirectory directory;
        const QString path =
            directory.writeFile("a.csv", "time,key\n" + ("1," + QByteArray(98, 'a') + '\n').repeated(12'000));
        const ProcessResult result = runProgram(
            "sh", {"-c", script, path, getProgramPath("sluice"), "-", "--screenshot", directory.filePath("a.png")});
        VERIFY_CONTAINS(result.errorOutput, expectedError);
        QCOMPARE(result.exitCode, expectedError.isEmpty() ? 0 : 2);
    }
};

SLUICE_TEST(DocumentsTest);

} // namespace
} // namespace sluice::testing

#include "documents_test.moc"
