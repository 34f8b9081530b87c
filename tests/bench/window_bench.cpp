#include "tests/bench/bench.h"
#include "tests/bench/peers/peers.h"
#include "tests/bench/workloads.h"
#include "tests/support/files.h"
#include "tests/support/server.h"
#include "ui/charts/level_chart.h"
#include "ui/common/key_table.h"
#include "ui/shell/document_controller.h"
#include "ui/shell/main_window.h"
#include "ui/simulate/simulate_view.h"
#include "ui/tune/tune_view.h"

#include <QApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QSlider>
#include <QTabBar>
#include <QTableView>

#include <random>

namespace sluice::bench {
namespace {

using namespace testing;

std::vector<analysis::TimeRange> makePanFrames(analysis::TimeRange span)
{
    std::vector<analysis::TimeRange> views;
    for (Micros frame = 0; frame < 60; ++frame)
        views.push_back({span.from + span.getDuration() / 300 * frame, span.to + span.getDuration() / 300 * frame});
    return views;
}

std::vector<analysis::TimeRange> makeZoomFrames(analysis::TimeRange span)
{
    std::vector<analysis::TimeRange> views;
    for (Micros frame = 0; frame < 60; ++frame)
        views.push_back({span.from + span.getDuration() / 125 * frame, span.to - span.getDuration() / 125 * frame});
    return views;
}

double measureMillisPerFrame(ui::TimeView& time, const std::vector<analysis::TimeRange>& views)
{
    const double seconds = measureBestSeconds(1, [&] {
        for (const analysis::TimeRange& view : views) {
            time.setVisibleRange(view);
            time.setCursor(view.from + view.getDuration() * 3 / 4);
            QApplication::processEvents();
        }
    });
    return seconds * 1e3 / static_cast<double>(views.size());
}

void benchmarkChart(Micros count)
{
    std::mt19937_64 random(1);
    std::vector<analysis::Curve::Point> points;
    double level = 40;
    for (Micros i = 0; i < count; ++i)
        points.push_back(
            {i * millisecond, level = std::clamp(level + static_cast<double>(random() % 201) / 100 - 1, 0.0, 80.0)});
    points[points.size() / 2].value = 100;
    const auto timeline = std::make_shared<analysis::Timeline>();
    timeline->rule = Policy::parse("leaky-bucket rate=1/s capacity=100").getRules().front();
    timeline->level = analysis::Curve(points);
    timeline->limit = analysis::Curve({{0, 100}});
    ui::TimeView time;
    time.setBounds({0, count * millisecond});
    ui::LevelChart chart(time);
    chart.setLane({0, {}, timeline});
    chart.resize(1400, 700);
    for (const auto& [gesture, views] : {std::pair("pan", makePanFrames({0, count * millisecond * 4 / 5})),
                                         {"zoom", makeZoomFrames({0, count * millisecond})}}) {
        chart.show();
        QApplication::processEvents();
        const double sluiceMillis = measureMillisPerFrame(time, views);
        chart.hide();
        const bool preservesPeak = std::ranges::all_of(views, [&](const analysis::TimeRange& view) {
            return std::ranges::max(timeline->level.downsamplePoints(view, 1400), {}, &analysis::Curve::Point::value)
                       .value
                == 100;
        });
        printResult(QString("%1 over %L2 points at 1400x700, per frame").arg(gesture).arg(count), sluiceMillis, "ms");
        if (const auto peerMillis = measureQCustomPlotFrameMillis(points, views))
            printResult("  QCustomPlot", *peerMillis, "ms",
                        formatSpeedup(*peerMillis / sluiceMillis, 2, preservesPeak));
        else
            printMissingPeer("QCustomPlot");
    }
}

/// Drives the main window, with its three default policies, through user actions.
class WindowDriver {
public:
    WindowDriver()
    {
        m_window.show();
        waitUntilIdle();
    }

    GuiTiming open(const QString& file)
    {
        return measureUntilIdle([&] { m_window.getDocuments().openFiles({file}); });
    }

    void pause()
    {
        emit getSimulateView().getTimeView().userNavigated();
        waitUntilIdle();
    }

    /// Returns the median milliseconds until the lane is updated, and until the totals are.
    std::pair<double, double> moveSlider(KeyId key)
    {
        getSimulateView().getSimulation().selectKey(key);
        waitUntilIdle();
        auto* slider = m_window.findChild<QSlider*>("burstSlider");
        const session::SimulationResults& results = getSimulateView().getSimulation().getResults();
        std::vector<std::pair<double, double>> steps;
        for (const int step : {1, -1, 1, -1, 1}) {
            const auto previousReplay = results.getKeyResults().policies.front().replay;
            const auto previousTotals = results.getTotals().front().totals.refusedByKey;
            const double lane = measureBestSeconds(1, [&] {
                slider->setValue(slider->value() + step);
                waitUntil([&] { return results.getKeyResults().policies.front().replay != previousReplay; });
            });
            const double remainder = measureBestSeconds(1, [&] {
                waitUntil(
                    [&] { return results.getTotals().front().totals.refusedByKey.data() != previousTotals.data(); });
            });
            steps.emplace_back(lane * 1e3, (lane + remainder) * 1e3);
            waitUntilIdle();
        }
        std::ranges::sort(steps);
        return steps[steps.size() / 2];
    }

    [[nodiscard]] const traffic::Column<std::uint32_t>& getRequestsByKey()
    {
        return getSimulateView().getSimulation().getWorkload()->requestsByKey;
    }
    KeyId findBusiestKey()
    {
        return static_cast<KeyId>(std::ranges::max_element(getRequestsByKey()) - getRequestsByKey().begin());
    }

    GuiTiming sortTable()
    {
        return measureUntilIdle(
            [&] { emit getKeyTable().findChild<QTableView*>() -> horizontalHeader()->sectionClicked(0); });
    }

    GuiTiming filterTable()
    {
        return measureUntilIdle([&] { getKeyTable().getFilterField()->setText("0.1"); });
    }

    GuiTiming addPolicy(const char* text)
    {
        std::vector<Policy> policies = getSimulateView().getSimulation().getPolicies();
        policies.push_back(Policy::parse(text));
        return measureUntilIdle([&] { getSimulateView().getSimulation().setPolicies(policies); });
    }

    GuiTiming reopenAsScenario(const QString& path)
    {
        m_window.getDocuments().saveScenario(path);
        m_window.getDocuments().openFiles({":/samples/shop.sluice"});
        waitUntilIdle();
        return open(path);
    }

    GuiTiming openTuneView()
    {
        return measureUntilRecommended([&] { m_window.findChild<QTabBar*>("views")->setCurrentIndex(1); });
    }

    GuiTiming changeTarget()
    {
        return measureUntilRecommended([&] {
            getTuningSession().setTarget("max-rejected", "2%");
            waitUntil([&] { return getTuningSession().getEvaluation() == nullptr; });
        });
    }

    GuiTiming saveReport(const QString& path)
    {
        auto& tuneView = dynamic_cast<ui::TuneView&>(m_window.getCurrentView());
        return measureGuiTask([&] {
            tuneView.saveOutput("saveReport", path);
            waitUntil([&] { return !tuneView.isBusy(); });
        });
    }

    ui::SimulateView& getSimulateView() { return m_window.getSimulateView(); }

private:
    ui::KeyTable& getKeyTable() { return *getSimulateView().findChild<ui::KeyTable*>(); }
    session::TuningSession& getTuningSession()
    {
        return dynamic_cast<ui::TuneView&>(m_window.getCurrentView()).getSession();
    }

    void waitUntilIdle()
    {
        waitUntil([&] { return !getSimulateView().isBusy() && !getKeyTable().isBusy(); });
    }

    GuiTiming measureUntilIdle(const std::function<void()>& action)
    {
        return measureGuiTask([&] {
            action();
            waitUntilIdle();
        });
    }

    GuiTiming measureUntilRecommended(const std::function<void()>& action)
    {
        const GuiTiming timing = measureGuiTask([&] {
            action();
            waitUntil([&] { return getTuningSession().getEvaluation() != nullptr; });
        });
        waitUntil([&] { return !getTuningSession().isBusy(); });
        return timing;
    }

    ui::MainWindow m_window;
};

void benchmarkRedisRuns(const TemporaryDirectory& directory)
{
    const QString log = directory.filePath("access.log");
    writeAccessLog(makeBenchTrace({.eventCount = defaultEventCount / 5, .duration = 200 * second}), log);
    const Server server;
    ui::MainWindow window({.files = {log}, .redisUrl = server.getUrl()});
    window.show();
    session::SimulationSession& simulation = window.getSimulateView().getSimulation();
    waitUntil([&] { return simulation.getEngine() == session::Engine::Replay; });
    printResult("replay 1 million requests on Redis, under three policies", measureGuiTask([&] {
                    simulation.replayUntil(maxSupportedTime);
                    waitUntil([&] { return !window.getSimulateView().isBusy(); });
                }));
    simulation.setEngine(session::Engine::Inject, 0);
    printResult("inject 5,000 requests per second, under three policies",
                measureGuiTask([&] { waitUntil([&] { return simulation.getRunStatus().decidedCount >= 25'000; }); }));
}

} // namespace

void benchmarkWindow()
{
    printHeading("The window, on the " + QApplication::platformName() + " platform");
    const TemporaryDirectory directory;
    printResult("launch, draw the sample, save a PNG and exit",
                measureBestSeconds(
                    3, [&] { runOrAbort(getProgramPath("sluice"), {"--screenshot", directory.filePath("a.png")}); })
                    * 1e3,
                "ms");
    benchmarkChart(100'000);
    benchmarkChart(10'000'000);

    printHeading("The window with 5 million requests and three policies");
    const QString log = directory.filePath("access.log");
    writeAccessLog(makeBenchTrace(), log);
    const auto measurePeakBytes = [&](const QStringList& files) {
        runOrAbort("time",
                   QStringList{"-f", "%M", "-o", directory.filePath("peak"), getProgramPath("sluice"), "--screenshot",
                               directory.filePath("a.png")}
                       + files);
        return readFileContents(directory.filePath("peak")).trimmed().toDouble() * 1024;
    };
    printResult("peak memory beyond the sample's, per request",
                (measurePeakBytes({log}) - measurePeakBytes({})) / defaultEventCount, "bytes");
    {
        WindowDriver driver;
        printResult("open the log", driver.open(log));
        printResult("playing", measureCpuPercent(), "% CPU");
        driver.pause();
        printResult("paused", measureCpuPercent(), "% CPU");
        ui::TimeView& time = driver.getSimulateView().getTimeView();
        printResult("pan, per frame", measureMillisPerFrame(time, makePanFrames(time.getVisibleRange())), "ms");
        printResult("pan with the whole trace visible, per frame",
                    measureMillisPerFrame(time, makePanFrames(time.getBounds())), "ms");
        for (const KeyId key : {KeyId{20}, driver.findBusiestKey()}) {
            const auto [lane, totals] = driver.moveSlider(key);
            printResult(QString("slider to lane, for a key with %L1 requests").arg(driver.getRequestsByKey()[key]),
                        lane, "ms", QString("totals %1 ms").arg(qRound(totals)));
        }
        printResult("add a policy keyed by route, which reads the log again",
                    driver.addPolicy("fixed-window limit=100 window=1m key=route"));
        printResult("Tune: from opening the view to the evaluated recommendation", driver.openTuneView());
        printResult("Tune: change a target", driver.changeTarget());
    }
    benchmarkRedisRuns(directory);
}

void benchmarkShapes()
{
    const QList<std::pair<QString, WorkloadShape>> shapes{
        {"10,000", {.eventCount = 10'000}},
        {"5 million", {}},
        {"50 million", {.eventCount = 10 * defaultEventCount}},
        {"one key", {.clientCount = 1, .resolution = 1}},
        {"10M keys", {.eventCount = 2 * defaultEventCount, .clientCount = 0}},
        {"long keys", {.keyPadding = 190}},
        {"costs", {.maxCost = 10'000'000}},
        {"unsorted", {.resolution = 1, .shuffled = true}},
    };
    QStringList columns;
    QList<std::pair<QString, QList<double>>> rows;
    const TemporaryDirectory directory;
    const QString file = directory.filePath("traffic.csv");
    for (const auto& [name, shape] : shapes) {
        columns << name;
        (shape.shuffled ? writeShuffledCsv : writeCsv)(makeBenchTrace(shape), file);
        qsizetype row = 0;
        const auto recordValue = [&](const QString& rowName, double value) {
            if (row == rows.size())
                rows.emplaceBack(rowName, QList<double>());
            rows[row++].second << value;
        };
        double maxStall = 0;
        const auto recordTiming = [&](const QString& rowName, const GuiTiming& timing) {
            recordValue("window: " + rowName, timing.millis);
            maxStall = std::max(maxStall, timing.stallMillis);
        };
        recordValue("library: import",
                    measureBestSeconds(1, [&] { traffic::importTraffic(std::array{file.toStdString()}, {}); }) * 1e3);
        recordValue("CLI: trace", measureCli({"trace", file}, 1).seconds * 1e3);
        recordValue("CLI: replay",
                    measureCli({"replay", file, "--policy", "token-bucket rate=10/s burst=20"}, 1).seconds * 1e3);
        recordValue("CLI: tune, with a report",
                    measureCli({"tune", file, "--report", directory.filePath("report.html")}, 1).seconds * 1e3);
        WindowDriver driver;
        recordTiming("open", driver.open(file));
        driver.pause();
        const auto [lane, totals] = driver.moveSlider(driver.findBusiestKey());
        recordValue("window: slider to the busiest key's lane", lane);
        recordValue("window: slider to totals", totals);
        ui::TimeView& time = driver.getSimulateView().getTimeView();
        recordValue("window: a frame with the whole trace visible",
                    measureMillisPerFrame(time, makePanFrames(time.getBounds())));
        recordTiming("sort the clients by name", driver.sortTable());
        recordTiming("filter the clients", driver.filterTable());
        recordTiming("open as a scenario", driver.reopenAsScenario(directory.filePath("work.sluice")));
        recordTiming("Tune's advice", driver.openTuneView());
        recordTiming("Tune's report", driver.saveReport(directory.filePath("report.html")));
        recordValue("window: the longest stall in any of these", maxStall);
    }
    printHeading("CSV files of other sizes and shapes", columns);
    for (const auto& [rowName, values] : rows)
        printResult(rowName, values, "ms");
}

} // namespace sluice::bench
