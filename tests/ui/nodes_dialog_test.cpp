#include "tests/ui/window_fixture.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>

namespace sluice::testing {
namespace {

class NodesDialogTest : public QObject {
    Q_OBJECT

private slots:
    void editsUpdateTotals()
    {
        WindowFixture fixture("time,key\n" + QByteArray("100,ann\n").repeated(6), {"fixed-window limit=1 window=1m"});
        const auto getPassedCount = [&fixture] {
            fixture.waitUntilIdle();
            return fixture.getSimulation().getResults().getTotals().front().totals.outcomeCounts.getPassedCount();
        };
        QCOMPARE(getPassedCount(), 1);
        fixture.clickButton("nodes");
        fixture.findWidget<QCheckBox>("useNodes")->click();
        QCOMPARE(getPassedCount(), 3);
        QCOMPARE(fixture.findWidget<QPushButton>("nodes")->text(), "3, per-node…");
        QVERIFY(!fixture.getSimulation().canRunOnRedis());
        fixture.typeText("count", "5");
        QCOMPARE(getPassedCount(), 5);
        QCOMPARE(fixture.window.getSimulateView().buildScenario().traffic.nodes, "nodes count=5 state=per-node");
        fixture.typeText("outage-for", "5s");
        VERIFY_CONTAINS(fixture.getLabelText("lineError"), "uses no Redis");
        QCOMPARE(getPassedCount(), 5);
        fixture.findWidget<QCheckBox>("useNodes")->click();
        QCOMPARE(getPassedCount(), 1);
    }
};

SLUICE_TEST(NodesDialogTest);

} // namespace
} // namespace sluice::testing

#include "nodes_dialog_test.moc"
