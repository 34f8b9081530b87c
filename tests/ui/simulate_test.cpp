#include "tests/ui/window_fixture.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTableView>

namespace sluice::testing {
namespace {

constexpr Micros burstTime = 7200 * second;

/// Key "steady" has more requests, but key "<b>burst" has more rejections, two hours later.
QByteArray makeBurstCsv()
{
    QByteArray csv = "time,key,path\n";
    for (int i = 0; i < 9; ++i)
        csv += QByteArray::number(100 + 60 * i) + ",steady,/\n";
    return csv + "150,<b>burst,/\n" + QByteArray("7200,<b>burst,/a\n").repeated(4) + "7201,<b>burst,/b\n";
}

class SimulateTest : public QObject {
    Q_OBJECT

    const QString m_bucketPolicy = "token-bucket rate=1/s burst=2";

private slots:
    void init() { QTest::failOnWarning(QRegularExpression("^(?!This plugin does not support)")); }

    void startsPlayingSampleWithThreePolicies()
    {
        WindowFixture fixture{ui::LaunchOptions()};
        QCOMPARE(fixture.getCharts().size(), 3);
        QCOMPARE(fixture.getLabelText("chartSource"), "simulated");
        const Micros start = fixture.getTimeView().getCursor();
        waitUntil([&] { return fixture.getTimeView().getCursor() > start; });
        QVERIFY(fixture.getCharts().first()->getDrawnPoints(0).size() > 20);
    }

    void opensAtRejectionPeakOfMostRejectedKey()
    {
        const WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        QCOMPARE(fixture.getLabelText("chartKey"), "<b>burst");
        QCOMPARE(fixture.findWidget<QLabel>("chartKey")->textFormat(), Qt::PlainText);
        QVERIFY(fixture.getTimeView().getVisibleRange().contains(burstTime));
        QCOMPARE(fixture.getChartValue(0, burstTime + 500 * millisecond), 0.5);
        QCOMPARE(fixture.getChartValue(0, burstTime, 1), 2);
    }

    void textFieldsAndSlidersEditOnePolicy()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        const auto getPolicyText = [&] { return fixture.findWidget<QPlainTextEdit>("line")->toPlainText(); };
        fixture.typeText("burst", "7");
        QCOMPARE(getPolicyText(), "token-bucket rate=1/s burst=7");
        QCOMPARE(fixture.getChartValue(0, burstTime), 3);
        QTest::keyClick(fixture.findWidget<QSlider>("burstSlider"), Qt::Key_Right);
        fixture.waitUntilIdle();
        QCOMPARE(fixture.findWidget<QLineEdit>("burst")->text(), "8");
        QCOMPARE(fixture.getChartValue(0, burstTime), 4);
        fixture.typeText("line", "Sliding Log limit=3 window=1 min");
        QCOMPARE(fixture.findWidget<QLineEdit>("window")->text(), "1m");
        QCOMPARE(fixture.getChartValue(0, burstTime), 3);
        VERIFY_CONTAINS(fixture.getLabelText("policyDescription"), "At most 3 in any minute");
        QTest::keyClick(fixture.findWidget<QComboBox>("form"), Qt::Key_Up);
        QCOMPARE(getPolicyText(), "queue-counter limit=3 window=1m");
    }

    void everyAlgorithmCanBeSelectedAndDrawn()
    {
        WindowFixture fixture;
        for (const Algorithm& algorithm : getAlgorithms()) {
            emit fixture.findWidget<QComboBox>("form")->activated(
                static_cast<int>(&algorithm - getAlgorithms().data()));
            fixture.waitUntilIdle();
            QCOMPARE(fixture.getLabelText("lineError"), "");
            QCOMPARE(fixture.getCharts().first()->getTimeline().rule.schema, &algorithm.schema);
            QVERIFY(!fixture.window.grab().isNull());
        }
    }

    void invalidPolicyShowsErrorAndKeepsChart()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        fixture.typeText("burst", "0");
        VERIFY_CONTAINS(fixture.getLabelText("lineError"), "Try burst=1");
        fixture.typeText("burst", "2");
        QCOMPARE(fixture.getLabelText("lineError"), "");
        fixture.typeText("key", "z");
        VERIFY_CONTAINS(fixture.getLabelText("lineError"), "keyed by 'z'");
        QCOMPARE(fixture.getSimulation().getPolicies().front().toNotation(), m_bucketPolicy.toStdString());
        QCOMPARE(fixture.getChartValue(0, burstTime + 500 * millisecond), 0.5);
    }

    void ruleCanBeKeyedByAnotherField()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        fixture.clickButton("addClauseButton");
        fixture.typeText("key", "path");
        QCOMPARE(fixture.getCharts().size(), 2);
        QCOMPARE(fixture.getCharts().last()->getTimeline().key, "/a");
        fixture.clickButton("removeClauseButton");
        QCOMPARE(fixture.getSimulation().getPolicies().front().toNotation(), m_bucketPolicy.toStdString());
    }

    void comparesUpToEightPolicies()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        for (int i = 0; i < 9; ++i)
            fixture.clickButton("addPolicyButton");
        QCOMPARE(fixture.getCharts().size(), 8);
        fixture.typeText("burst", "9");
        QCOMPARE(fixture.getChartValue(7, burstTime), 5);
        QCOMPARE(fixture.getChartValue(6, burstTime), 0);
        QCOMPARE(fixture.getCharts().last()->getScale().width,
                 fixture.findWidget<ui::TimeChart>("rateChart")->getScale().width);
        fixture.clickButton("removePolicyButton");
        QCOMPARE(fixture.getCharts().size(), 7);
    }

    void invalidFileShowsErrorAndKeepsTraffic()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        fixture.dropFile(fixture.directory.writeFile("notes.txt", "Dear diary\n"));
        VERIFY_CONTAINS(fixture.getLabelText("trafficError"), "notes.txt: it is not traffic");
        QCOMPARE(fixture.getLabelText("trafficName"), "traffic.csv");
        QCOMPARE(fixture.getKeyRows().size(), 2);
    }

    void droppedFileOpensAndUpdatesRecentFiles()
    {
        WindowFixture fixture(makeBurstCsv());
        fixture.dropFile(getDataPath("traffic/combined.log"));
        QCOMPARE(fixture.getKeyRows(), (QStringList{"203.0.113.7 3 0", "2001:db8::1 2 0"}));
        VERIFY_CONTAINS(fixture.getLabelText("trafficNotices"), "Lines skipped: 1.");
        auto* recent = fixture.findWidget<QMenu>("recentFiles");
        emit recent->aboutToShow();
        recent->actions().at(1)->trigger();
        fixture.waitUntilIdle();
        QCOMPARE(fixture.getLabelText("trafficName"), "traffic.csv");
    }

    void generatorEditsUpdateTraffic()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        fixture.clickButton("generate");
        fixture.findWidget<QWidget>("generatorEditor")
            ->findChild<QPlainTextEdit*>()
            ->setPlainText("bursts size=5 every=10s for=30s");
        fixture.waitUntilIdle();
        QCOMPARE(fixture.getKeyRows(), QStringList{"user 15 9"});
        fixture.typeText("size", "3");
        QCOMPARE(fixture.getKeyRows(), QStringList{"user 9 3"});
        fixture.clickButton("generate");
        QCOMPARE(fixture.getLabelText("trafficName"), "traffic.csv");
    }

    void keyTableSortsFiltersAndSelects()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        auto* table = fixture.findWidget<QTableView>("keyTable");
        const QAbstractItemModelTester tester(table->model());
        QCOMPARE(fixture.getKeyRows(), (QStringList{"<b>burst 6 2", "steady 9 0"}));
        QCOMPARE(table->model()->index(0, 0).data(Qt::ToolTipRole), "<qt>&lt;b&gt;burst</qt>");
        QTest::mouseClick(table->horizontalHeader()->viewport(), Qt::LeftButton, {},
                          {table->columnViewportPosition(1) + 20, 8});
        fixture.waitUntilIdle();
        QCOMPARE(fixture.getKeyRows().first(), "steady 9 0");
        QCOMPARE(table->currentIndex().row(), 1);
        fixture.typeText("keyFilter", "nobody");
        VERIFY_CONTAINS(fixture.getLabelText("keySummary"), "No key matches");
        fixture.typeText("keyFilter", "STEAD");
        QCOMPARE(fixture.getLabelText("keySummary"), "1 of 2 keys");
        QTest::keyClick(fixture.findWidget<QWidget>("keyFilter"), Qt::Key_Return);
        fixture.waitUntilIdle();
        QCOMPARE(fixture.getLabelText("chartKey"), "steady");
        QVERIFY(fixture.getTimeView().getVisibleRange().contains(100 * second));
    }

    void clickExplainsRequestAndArrowKeysStep()
    {
        WindowFixture fixture(makeBurstCsv(), {"fixed-window limit=9 window=1m", m_bucketPolicy});
        ui::LevelChart* chart = fixture.getCharts().last();
        QTest::mouseClick(chart->viewport(), Qt::LeftButton, {}, chart->getMarkPosition(3).toPoint());
        fixture.waitUntilIdle();
        QCOMPARE(
            fixture.getLabelText("requestBrief"),
            "02:00:00.000 (3 of 4 at this instant)  rejected: needs 1 token, has 0; retry in 1 s (Retry-After: 1)");
        QTest::keyClick(&fixture.window, Qt::Key_Left);
        QTest::keyClick(&fixture.window, Qt::Key_Left);
        fixture.waitUntilIdle();
        VERIFY_CONTAINS(fixture.getLabelText("requestBrief"),
                        "(1 of 4 at this instant)  allowed: needs 1 token, has 2; 1 left");
        QCOMPARE(fixture.getTimeView().getLevelAtCursor(chart->getTimeline()), 1);
    }

    void shortcutSendsOneRequest()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        fixture.getTimeView().setCursor(burstTime + 1400 * millisecond);
        QTest::keyClick(&fixture.window, Qt::Key_S);
        fixture.waitUntilIdle();
        VERIFY_CONTAINS(fixture.getLabelText("requestBrief"), "rejected: needs 1 token, has 0.4; retry in 600 ms");
        QCOMPARE(fixture.getKeyRows().first(), "<b>burst 7 3");
    }

    void playbackSkipsIdleGaps()
    {
        WindowFixture fixture(makeBurstCsv(), {m_bucketPolicy});
        fixture.triggerAction("rewind");
        QCOMPARE(fixture.getTimeView().getCursor(), 99 * second);
        fixture.findWidget<QComboBox>("speed")->setCurrentText("10×");
        fixture.triggerAction("play");
        // Without skipping, playing the two hours would exceed the timeout.
        waitUntil([&] { return fixture.getTimeView().getCursor() > burstTime; });
        QVERIFY(fixture.getTimeView().getVisibleRange().contains(burstTime));
    }

    void zoomPanAndOverviewMoveEveryChart()
    {
        WindowFixture fixture(makeBurstCsv());
        const analysis::TimeRange before = fixture.getTimeView().getVisibleRange();
        QWidget* plot = fixture.getCharts().first()->viewport();
        QWheelEvent wheel({200, 20}, {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(plot, &wheel);
        const analysis::TimeRange zoomed = fixture.getTimeView().getVisibleRange();
        QVERIFY(zoomed.from > before.from && zoomed.to < before.to);
        QTest::mousePress(plot, Qt::LeftButton, {}, {200, 20});
        QTest::mouseMove(plot, {100, 20});
        QTest::mouseRelease(plot, Qt::LeftButton, {}, {100, 20});
        QVERIFY(fixture.getTimeView().getVisibleRange().from > zoomed.from);
        QCOMPARE(fixture.getCharts().last()->getDrawnPoints(0).front().time,
                 fixture.getTimeView().getVisibleRange().from);
        QTest::mouseClick(fixture.findWidget<QWidget>("overview"), Qt::LeftButton, {}, {ui::axisWidth + 3, 10});
        QCOMPARE(fixture.getTimeView().getCursor(), 100 * second);
    }
};

SLUICE_TEST(SimulateTest);

} // namespace
} // namespace sluice::testing

#include "simulate_test.moc"
