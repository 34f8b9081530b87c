#include "tests/bench/bench.h"
#include "tests/bench/peers/peers.h"
#include "tests/support/files.h"

#include <QElapsedTimer>
#include <QEventLoop>
#include <QFileInfo>
#include <QTimer>

#include <ctime>
#include <fstream>
#include <iostream>
#include <unistd.h>

namespace sluice::bench {

using namespace testing;

namespace {

constexpr int labelWidth = 64;
constexpr int columnWidth = 11;

void printLine(const QString& line)
{
    std::cout << line.toStdString() << '\n' << std::flush;
}

} // namespace

double measureBestSeconds(int runCount, const std::function<void()>& work)
{
    qint64 best = std::numeric_limits<qint64>::max();
    for (QElapsedTimer timer; runCount > 0; --runCount) {
        timer.start();
        work();
        best = std::min(best, timer.nsecsElapsed());
    }
    return static_cast<double>(best) / 1e9;
}

void printHeading(const QString& text, const QStringList& columns)
{
    QString line = text.leftJustified(columns.isEmpty() ? 0 : labelWidth + 2);
    for (const QString& column : columns)
        line += column.rightJustified(columnWidth);
    printLine('\n' + line);
}

void printResult(const QString& name, const QList<double>& values, const QString& unit, const QString& note)
{
    QString line = "  " + name.leftJustified(labelWidth);
    for (const double value : values)
        line += QString("%1").arg(value, columnWidth, 'f', value < 10 ? 2 : value < 100 ? 1 : 0);
    printLine(line + ' ' + unit.leftJustified(6) + ' ' + note);
}

void printResult(const QString& name, double value, const QString& unit, const QString& note)
{
    printResult(name, QList{value}, unit, note);
}

void printResult(const QString& name, const GuiTiming& timing)
{
    printResult(name, timing.millis, "ms", QString("longest stall %1 ms").arg(timing.stallMillis));
}

void printMissingPeer(const QString& peer)
{
    printLine("    " + peer + " is MISSING; see tests/bench/peers/install");
}

QString formatSpeedup(double speedup, double goal, bool resultsMatch)
{
    return resultsMatch
        ? QString("%1x (goal %2x%3)").arg(speedup, 0, 'f', 1).arg(goal).arg(speedup < goal ? ", MISSED" : "")
        : "RESULTS DIFFER";
}

std::optional<QString> findPeerFile(const QString& name)
{
    const QFileInfo file(getProgramPath("../peers/" + name));
    return file.exists() ? std::optional(file.canonicalFilePath()) : std::nullopt;
}

QByteArray runOrAbort(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForFinished(-1) || process.exitCode() != 0)
        qFatal("%s failed: %s", qPrintable(program + ' ' + arguments.join(' ')), process.readAllStandardError().data());
    return process.readAllStandardOutput();
}

CliMeasurement measureCli(const QStringList& arguments, int runCount)
{
    const TemporaryDirectory directory;
    const QStringList timeArguments{"-f", "%M", "-o", directory.filePath("peak"), getProgramPath("sluice-cli")};
    CliMeasurement run;
    run.seconds = measureBestSeconds(runCount, [&] { run.output = runOrAbort("time", timeArguments + arguments); });
    run.peakMegabytes = readFileContents(directory.filePath("peak")).trimmed().toDouble() * 1024 / 1e6;
    return run;
}

GuiTiming measureGuiTask(const std::function<void()>& work)
{
    QElapsedTimer sinceTick;
    qint64 maxStall = 0;
    QTimer tickTimer;
    tickTimer.callOnTimeout([&] { maxStall = std::max(maxStall, sinceTick.restart()); });
    tickTimer.start(1);
    sinceTick.start();
    const double seconds = measureBestSeconds(1, work);
    return {seconds * 1e3, static_cast<double>(std::max(maxStall, sinceTick.elapsed()))};
}

double measureCpuPercent()
{
    const std::clock_t start = std::clock();
    QEventLoop loop;
    QTimer::singleShot(2000, &loop, &QEventLoop::quit);
    loop.exec();
    return 100.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / 2;
}

double getResidentMegabytes()
{
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

} // namespace sluice::bench
