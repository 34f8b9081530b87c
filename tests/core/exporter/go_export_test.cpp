#include "core/analysis/replay.h"
#include "core/exporter/exporter.h"
#include "tests/support/files.h"
#include "tests/support/policies.h"
#include "tests/support/suite.h"

#include <QStandardPaths>

#include <format>

namespace sluice::testing {
namespace {

/// Where Debian's golang-golang-x-time-dev installs golang.org/x/time.
constexpr const char* systemGoPath = "/usr/share/gocode";
constexpr Micros startTime = 20'454 * day;

QByteArray formatRequest(Micros time, std::string_view client = "alice", Cost cost = 1)
{
    return QByteArray::fromStdString(std::format("{} {} {}\n", time, client, cost));
}

qsizetype countAdmitted(const QList<qint64>& delays)
{
    return delays.size() - delays.count(-1);
}

/// Compiles the Go export with tests/data/export/driver.go and runs it.
class GoExportTest : public QObject {
    Q_OBJECT

    void buildDriver(const Policy& policy)
    {
        QVERIFY(QDir(m_directory.path()).mkpath("src/ratelimit"));
        std::ignore = m_directory.writeFile("src/ratelimit/ratelimit.go",
                                            QByteArray::fromStdString(exporter::exportPolicy(policy, "go").text));
        const ProcessResult build =
            runProgram("env",
                       {"GO111MODULE=off", "GOFLAGS=", "CGO_ENABLED=0", "GOCACHE=" + m_directory.filePath("cache"),
                        "GOPATH=" + m_directory.path() + ':' + systemGoPath, "go", "build", "-o",
                        m_directory.filePath("driver"), getDataPath("export/driver.go")});
        QVERIFY2(build.exitCode == 0, qPrintable(build.errorOutput));
    }

    /// Returns each request's delay, or -1 for a rejection.
    [[nodiscard]] QList<qint64> runDriver(const QByteArray& requests, int goroutineCount) const
    {
        const ProcessResult run =
            runProgram(m_directory.filePath("driver"), {QString::number(goroutineCount)}, requests);
        QList<qint64> delays;
        for (const QString& line : QString(run.output).split('\n', Qt::SkipEmptyParts))
            delays << line.toLongLong();
        return delays;
    }

    TemporaryDirectory m_directory;

private slots:
    void initTestCase()
    {
        if (QStandardPaths::findExecutable("go").isEmpty() || !QDir(systemGoPath).exists("src/golang.org/x/time/rate"))
            QSKIP("Requires the Debian packages golang-go and golang-golang-x-time-dev.");
    }

    void outOfOrderTimesAddNoTokens_data()
    {
        QTest::addColumn<int>("goroutineCount");
        QTest::newRow("sequential") << 1;
        QTest::newRow("concurrent") << 16;
    }

    void outOfOrderTimesAddNoTokens()
    {
        QFETCH(int, goroutineCount);
        buildDriver(Policy::parse("token-bucket rate=100/s burst=20"));
        // Every goroutine alternates between two times, as callers do that wait for the mutex with a stale time.
        // The later time is first, so under any schedule no time elapses and exactly the burst is admitted.
        constexpr int requestCount = 6400;
        QByteArray requests;
        for (int index = 0; index < requestCount; ++index)
            requests += formatRequest(startTime - index / goroutineCount % 2 * second);
        const QList<qint64> delays = runDriver(requests, goroutineCount);
        QCOMPARE(delays.size(), requestCount);
        QCOMPARE(countAdmitted(delays), 20);
    }

    void concurrentCallersStayWithinTheRate()
    {
        buildDriver(Policy::parse("token-bucket rate=100/s burst=20"));
        constexpr Micros interval = 100;
        QByteArray requests;
        for (Micros elapsed = 0; elapsed <= 2 * second; elapsed += interval)
            requests += formatRequest(startTime + elapsed);
        const QList<qint64> delays = runDriver(requests, 16);
        QCOMPARE(delays.size(), 2 * second / interval + 1);
        // 20 + 2 s * 100/s. The lower bound is one token short, for the floating-point arithmetic of x/time/rate.
        QCOMPARE_LE(countAdmitted(delays), 220);
        QCOMPARE_GE(countAdmitted(delays), 219);
    }

    void decisionsMatchTheModel_data()
    {
        QTest::addColumn<QString>("policyText");
        // Rates are powers of two, which floating-point tokens represent exactly.
        for (const char* text : {"token-bucket rate=1/8s burst=5", "token-bucket rate=1/8s burst=3 max-wait=25s",
                                 "leaky-bucket rate=1/8s capacity=4 mode=queue",
                                 "token-bucket rate=1/8s burst=5 and token-bucket rate=1/4s burst=8 key=global"})
            QTest::newRow(text) << text;
    }

    void decisionsMatchTheModel()
    {
        QFETCH(QString, policyText);
        const Policy policy = Policy::parse(policyText.toStdString());
        buildDriver(policy);
        const traffic::Trace trace = makeBurstyTrace(300, 3);
        const traffic::KeyColumn& keys = trace.getPrimaryKeyColumn();
        QByteArray requests;
        QList<qint64> expected;
        analysis::replayInDetail(trace, policy, [&](std::size_t event, const Decision& decision) {
            requests += formatRequest(trace.times[event], (*keys.names)[keys.ids[event]], trace.getCost(event));
            expected << (passed(decision.outcome) ? decision.delay : -1);
        });
        QVERIFY(expected.contains(-1));
        QCOMPARE(runDriver(requests, 1), expected);
    }
};

SLUICE_TEST(GoExportTest);

} // namespace
} // namespace sluice::testing

#include "go_export_test.moc"
