#include "core/exporter/exporter.h"
#include "tests/ui/window_fixture.h"
#include "ui/shell/document_controller.h"
#include "ui/tune/tune_view.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QTabBar>
#include <QTableView>

namespace sluice::testing {
namespace {

class TuneViewTest : public QObject {
    Q_OBJECT

    /// Each minute, ten clients send a burst of 3 requests and one client sends 200.
    static QByteArray makeTrafficCsv()
    {
        QByteArray csv = "time_us,key\n";
        for (qint64 round = 0; round < 8; ++round) {
            for (qint64 request = 0; request < 230; ++request)
                csv += QByteArray::number(1'800'000'000'000'001 + round * minute + request * 1000)
                    + (request < 30 ? ",u" + QByteArray::number(request / 3) : ",<b>bot") + '\n';
        }
        return csv;
    }

    static ui::TuneView& waitForTuneView(WindowFixture& fixture)
    {
        fixture.findWidget<QTabBar>("views")->setCurrentIndex(1);
        auto& view = dynamic_cast<ui::TuneView&>(fixture.window.getCurrentView());
        waitUntil([&] { return !view.isBusy(); });
        return view;
    }

    static void submitText(WindowFixture& fixture, const char* name, const QString& text)
    {
        fixture.typeText(name, text);
        QTest::keyClick(fixture.findWidget<QLineEdit>(name), Qt::Key_Return);
        waitForTuneView(fixture);
    }

    static void clickRow(const WindowFixture& fixture, const char* name, int row)
    {
        auto* table = fixture.findWidget<QTableView>(name);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(row, 0)).center());
    }

private slots:
    void init() { QTest::failOnWarning(QRegularExpression("^(?!This plugin does not support)")); }

    void targetsThatPrintAlikeAreDistinct()
    {
        WindowFixture fixture(makeTrafficCsv());
        const session::TuningSession& tuning = waitForTuneView(fixture).getSession();
        fixture.getSimulation().setTargets({{"max-delay", "1001ms"}});
        waitForTuneView(fixture);
        const QSignalSpy searches(&tuning, &session::TuningSession::sweepChanged);
        fixture.getSimulation().setTargets({{"max-delay", "1004ms"}});
        waitForTuneView(fixture);
        QVERIFY(!searches.isEmpty());
    }

    void clientListsTakeNetworksAndReportUnmatchedEntries()
    {
        WindowFixture fixture("time_us,key\n1,192.0.2.1\n2,192.0.2.2\n3,192.0.3.1\n4,Acme Corp\n");
        session::TuningSession& tuning = waitForTuneView(fixture).getSession();
        tuning.setClientClass(3, tune::ClientClass::Abuser);
        waitForTuneView(fixture);
        fixture.clickButton("editClientLists");
        auto* exempt = fixture.findWidget<QPlainTextEdit>("exemptList");
        QTRY_COMPARE(fixture.findWidget<QPlainTextEdit>("abusersList")->toPlainText(), "Acme Corp");
        QTRY_VERIFY(!exempt->isReadOnly());
        QPushButton* ok = fixture.findWidget<QDialog>("clientListsDialog")
                              ->findChild<QDialogButtonBox*>()
                              ->button(QDialogButtonBox::Ok);
        exempt->setPlainText("192.0.2.0/40");
        ok->click();
        VERIFY_CONTAINS(fixture.getLabelText("clientListsError"), "not a valid network");
        exempt->setPlainText("192.0.2.0/24\n\n nobody \n");
        ok->click();
        waitForTuneView(fixture);
        QCOMPARE(tuning.getInputs().dataset->clientClasses,
                 (std::vector{tune::ClientClass::Exempt, tune::ClientClass::Exempt, tune::ClientClass::Ordinary,
                              tune::ClientClass::Abuser}));
        VERIFY_CONTAINS(fixture.getLabelText("unmatchedClients"), "no client 'nobody'");
    }

    void samplePolicyIsNotUsedAsCurrentPolicy()
    {
        WindowFixture fixture(makeTrafficCsv());
        const session::TuningSession& tuning = waitForTuneView(fixture).getSession();
        QCOMPARE(fixture.findWidget<QComboBox>("currentPolicy")->currentText(), "No limit");
        QVERIFY(!tuning.getEvaluation()->currentImpact);
        fixture.getSimulation().setPolicies({Policy::parse("fixed-window limit=9 window=1m")});
        waitForTuneView(fixture);
        const std::optional<tune::PolicyImpact> current = tuning.getEvaluation()->currentImpact;
        QVERIFY(current && current->getPolicy().toNotation() == "fixed-window limit=9 window=1m");
    }

    void keyChangeRebuildsDatasetOfFollowedFile()
    {
        WindowFixture fixture(makeTrafficCsv());
        const session::TuningSession& tuning = waitForTuneView(fixture).getSession();
        scenario::TrafficSource source = fixture.getSimulation().getWorkload()->source;
        source.follow = true;
        for (const auto& [key, clients] : {std::pair("", 11U), {"global", 1U}}) {
            source.import.key = key;
            fixture.getSimulation().open(source);
            waitForTuneView(fixture);
            QCOMPARE(tuning.getInputs().dataset->clients->size(), clients);
        }
        submitText(fixture, "abuse-above", "1/m");
        QCOMPARE(fixture.getLabelText("adviceHeading"), "Every client is an abuser or exempt.");
        VERIFY_CONTAINS(fixture.getLabelText("tuneError"), "no ordinary client to tune for");
    }

    void tunesFileAndExportsConfig()
    {
        WindowFixture fixture(makeTrafficCsv(), {"token-bucket rate=1/s burst=2"});
        session::TuningSession& tuning = waitForTuneView(fixture).getSession();
        QCOMPARE(fixture.getKeyRows().first(), "<b>bot  200");
        QCOMPARE(tuning.getEvaluation()->proposed.impact.score.rejectedCount, 0);

        auto* peaks = fixture.findWidget<QWidget>("peakChart");
        QTest::mouseClick(peaks, Qt::LeftButton, {}, peaks->rect().center());
        waitForTuneView(fixture);
        QCOMPARE(fixture.getKeyRows().first(), "<b>bot abuser 200");
        QVERIFY(fixture.findWidget<QLineEdit>("abuse-above")->text().endsWith("/m"));
        const tune::PolicyScore score = tuning.getEvaluation()->proposed.impact.score;
        QVERIFY(score.ordinaryRejected == 0 && score.rejectedCount > 1500);
        QCOMPARE(fixture.getLabelText("adviceHeading"), "Recommended");

        const Policy recommended = tuning.getEvaluation()->proposed.impact.getPolicy();
        fixture.clickButton("tuneExport");
        const QString config = fixture.window.getCurrentView().findChild<QPlainTextEdit*>()->toPlainText();
        QCOMPARE(config,
                 QString::fromStdString(exporter::exportPolicy(recommended, "nginx", {.usesClientIds = true}).text));
        QCOMPARE(fixture.getLabelText("advicePolicy"), QString::fromStdString(recommended.toNotation()));
    }

    void exportKeepsTunedKeyAndCosts()
    {
        WindowFixture fixture("time,cost\n1,500\n2,700\n");
        waitForTuneView(fixture);
        fixture.clickButton("tuneExport");
        const QString script = fixture.findWidget<QPlainTextEdit>("exportText")->toPlainText();
        VERIFY_CONTAINS(script, "key=global");
        VERIFY_CONTAINS(script, "redis.call");
    }

    void clickOpensClientInSimulate()
    {
        WindowFixture fixture(makeTrafficCsv(), {"token-bucket rate=1/s burst=2"});
        session::TuningSession& tuning = waitForTuneView(fixture).getSession();
        tuning.selectCell(0);
        QTest::keyClick(fixture.findWidget<QWidget>("heatMap"), Qt::Key_Up);
        waitForTuneView(fixture);
        QCOMPARE(tuning.getSelectedCell(), 1U);
        QCOMPARE(fixture.getLabelText("adviceHeading"), "Selected candidate");
        VERIFY_CONTAINS(fixture.getLabelText("adviceWarnings"), "over the 0.1% allowed");
        const Policy selected = tuning.getEvaluation()->proposed.impact.getPolicy();

        clickRow(fixture, "hitTable", 1);
        fixture.waitUntilIdle();
        QCOMPARE(fixture.getLabelText("chartKey"), "u0");
        QCOMPARE(fixture.getSimulation().getPolicies().back(), selected);
        const analysis::Timeline& lane = fixture.getCharts().last()->getTimeline();
        QCOMPARE(lane.outcomes.at(fixture.getTimeView().countReachedRequests(lane) - 1), Outcome::Reject);
    }

    void targetsAndClientClassesAreSavedAndChecked()
    {
        WindowFixture fixture(makeTrafficCsv(), {"token-bucket rate=1/s burst=3"});
        waitForTuneView(fixture);
        submitText(fixture, "max-peak", "lots");
        VERIFY_CONTAINS(fixture.getLabelText("targetError"), "Backend peak: 'lots'");
        submitText(fixture, "max-peak", "20/s");
        VERIFY_CONTAINS(fixture.getLabelText("adviceHeading"), "No candidate meets the targets");
        submitText(fixture, "max-peak", "40/s");
        const QString path = fixture.directory.filePath("api.sluice");
        const auto runCheck = [&] {
            fixture.window.getDocuments().saveScenario(path);
            return runProgram(getProgramPath("sluice-cli"), {"check", path}).exitCode;
        };
        QCOMPARE(runCheck(), 1);
        clickRow(fixture, "keyTable", 0);
        fixture.clickButton("markAbuser");
        waitForTuneView(fixture);
        QCOMPARE(fixture.getLabelText("adviceHeading"), "Recommended");
        QCOMPARE(runCheck(), 0);
        QVERIFY(!readFileContents(path).contains("bot"));
    }

    void comparesAlgorithmsAndSavesOutputs()
    {
        WindowFixture fixture(makeTrafficCsv());
        ui::TuneView& view = waitForTuneView(fixture);
        fixture.findWidget<QTabBar>("tuneTabs")->setCurrentIndex(1);
        waitForTuneView(fixture);
        QCOMPARE(fixture.findWidget<QTableView>("algorithmTable")->model()->rowCount(),
                 std::ssize(tune::AlgorithmTemplate::listAll()));
        clickRow(fixture, "algorithmTable", 6);
        waitForTuneView(fixture);
        VERIFY_CONTAINS(fixture.getLabelText("advicePolicy"), "fixed-window");

        for (const auto& [actionName, name, expected] : {std::tuple("saveReport", "r.html", "&lt;b&gt;bot"),
                                                         {"saveHeatMap", "h.svg", "<svg"},
                                                         {"savePeakChart", "p.png", "PNG"},
                                                         {"savePeaks", "p.csv", "<b>bot,ordinary,1600,200"},
                                                         {"saveAlgorithms", "a.csv", "sliding-log"}}) {
            view.saveOutput(actionName, fixture.directory.filePath(name));
            QTRY_VERIFY(!view.isBusy());
            QVERIFY2(readFileContents(fixture.directory.filePath(name)).contains(expected), name);
        }
        view.saveOutput("saveReport", fixture.directory.filePath("absent/r.html"));
        QTRY_VERIFY(fixture.getLabelText("tuneError").contains("Cannot save the report"));
    }
};

SLUICE_TEST(TuneViewTest);

} // namespace
} // namespace sluice::testing

#include "tune_view_test.moc"
