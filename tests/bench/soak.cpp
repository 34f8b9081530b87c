#include "tests/bench/bench.h"
#include "tests/support/server.h"
#include "ui/shell/main_window.h"
#include "ui/simulate/simulate_view.h"

#include <QEventLoop>

namespace sluice::bench {

void runSoakTest()
{
    const int minutes =
        qEnvironmentVariableIsSet("SLUICE_MINUTES") ? qEnvironmentVariableIntValue("SLUICE_MINUTES") : 20;
    printHeading("Memory while one window injects 1,000 requests per second under three policies and another monitors");
    const testing::Server server;
    ui::MainWindow injectorWindow({.files = {":/samples/shop.sluice"}, .redisUrl = server.getUrl()});
    injectorWindow.show();
    session::SimulationSession& simulation = injectorWindow.getSimulateView().getSimulation();
    testing::waitUntil([&] { return simulation.getEngine() == session::Engine::Replay; });
    simulation.open(
        scenario::TrafficSource{.generator = "users rate=900/s abuser=100/s for=" + std::to_string(minutes + 1) + "m"});
    testing::waitUntil([&] { return !simulation.isBusy(); });
    simulation.setEngine(session::Engine::Inject, 0);
    ui::MainWindow monitorWindow({.redisUrl = server.getUrl()});
    monitorWindow.show();
    for (int minute = 1; minute <= minutes; ++minute) {
        QEventLoop loop;
        QTimer::singleShot(std::chrono::minutes(1), &loop, &QEventLoop::quit);
        const GuiTiming timing = measureGuiTask([&] { loop.exec(); });
        printResult(QString("minute %1").arg(minute), getResidentMegabytes(), "MB",
                    QString("%L1 decided, longest stall %2 ms")
                        .arg(simulation.getRunStatus().decidedCount)
                        .arg(timing.stallMillis));
    }
}

} // namespace sluice::bench
