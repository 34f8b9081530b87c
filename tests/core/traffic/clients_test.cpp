#include "core/analysis/replay.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"
#include "tests/support/traffic.h"

namespace sluice::testing {
namespace {

QByteArray makeLogLine(const QByteArray& client, const QByteArray& forwarded = "-",
                       const QByteArray& request = "GET / HTTP/1.1\" 200", const QByteArray& time = "10:00:00")
{
    return client + " - - [01/Mar/2026:" + time + " +0000] \"" + request + " 5 \"-\" \"curl\" \"" + forwarded + "\"\n";
}

/// Client resolution, filters and timestamps.
class ClientsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory m_directory;

    traffic::Traffic importText(const QByteArray& text, const traffic::ImportOptions& options = {})
    {
        return importPaths({m_directory.writeFile("a.log", text)}, options);
    }

private slots:
    void coarseTimestampsCanBeInterpolated()
    {
        const QByteArray text = makeLogLine("203.0.113.7").repeated(10) + makeLogLine("203.0.113.8").repeated(2);
        const Policy policy = Policy::parse("nginx rate=10r/s");
        const traffic::Traffic logged = importText(text);
        QVERIFY(logged.hasCoarseTimestamps);
        VERIFY_CONTAINS(joinNotices(logged), "rounded to the second");
        QCOMPARE(analysis::computeTotals(analysis::replayTrace(logged.trace, policy)).outcomeCounts[Outcome::Allow],
                 1 + 1);
        const traffic::Trace interpolated = importText(text, {.times = "spread"}).trace;
        QCOMPARE(analysis::computeTotals(analysis::replayTrace(interpolated, policy)).outcomeCounts[Outcome::Allow],
                 10 + 2);
        QCOMPARE(formatEvents(interpolated, interpolated.times.front()).mid(6, 2),
                 (QStringList{"500000 203.0.113.7 1", "500000 203.0.113.8 1"}));
    }

    void portIsStrippedFromClient()
    {
        QCOMPARE(listKeyNames(importText(makeLogLine("203.0.113.7:5001") + makeLogLine("203.0.113.7:5002")).trace),
                 QStringList("203.0.113.7"));
    }

    void trustedHopsCountFromTheRight()
    {
        const QByteArray text = makeLogLine("10.0.0.2", "192.0.2.66, 203.0.113.7:5001, 10.0.0.1");
        for (const auto& [hops, client] : {std::pair("", "10.0.0.2"),
                                           {"0", "10.0.0.2"},
                                           {"1", "10.0.0.1"},
                                           {"2", "203.0.113.7"},
                                           {"9", "192.0.2.66"}})
            QCOMPARE(listKeyNames(importText(text, {.hops = hops}).trace), QStringList(client));
        QCOMPARE(listKeyNames(importText(makeLogLine("203.0.113.9"), {.hops = "1"}).trace), QStringList("203.0.113.9"));
    }

    void addressesAreGroupedByPrefix()
    {
        const QByteArray text = makeLogLine("2001:db8:1:2::1") + makeLogLine("2001:0DB8:0001:0002:0:0:0:2")
            + makeLogLine("2001:db8:1:3::1") + makeLogLine("203.0.113.7") + makeLogLine("::ffff:203.0.113.200");
        QCOMPARE(listKeyNames(importText(text, {.ipv4Prefix = "/24", .ipv6Prefix = "64"}).trace),
                 (QStringList{"2001:db8:1:2::/64", "2001:db8:1:3::/64", "203.0.113.0/24"}));
        VERIFY_CONTAINS(captureInputError([&] { importText(text, {.ipv4Prefix = "33"}); }),
                        "ipv4-prefix: must be at most 32");
    }

    void dominantPrivateAddressIsReportedAsProxy()
    {
        const QByteArray other = makeLogLine("203.0.113.9");
        VERIFY_CONTAINS(joinNotices(importText(makeLogLine("10.0.0.2", "203.0.113.7").repeated(10) + other)),
                        "This may be your proxy: 10.0.0.2 sent 90% of the requests. Set hops to 1");
        QVERIFY(!joinNotices(importText(makeLogLine("10.0.0.2").repeated(9) + other)).contains("proxy"));
        QVERIFY(!joinNotices(importText(other.repeated(20))).contains("proxy"));
    }

    void routeReplacesIdSegments()
    {
        const QByteArray text = makeLogLine("a", "-", "GET /v2/users/17/posts?x=1 HTTP/1.1\" 200")
            + makeLogLine("a", "-", "GET /v2/users/123e4567-e89b-12d3-a456-426614174000/posts HTTP/1.1\" 200");
        QCOMPARE(listKeyNames(importText(text, {.key = "Method+Route"}).trace), QStringList("GET|/v2/users/:id/posts"));
    }

    void tokenIsHashedInKeyName()
    {
        const QStringList keys = listKeyNames(
            importText("time,api_key\n1,marker-one\n2,marker-two\n3,marker-one\n", {.key = "token"}).trace);
        QCOMPARE(keys.size(), 2);
        QVERIFY(!keys.join("").contains("marker"));
    }

    void filtersExcludeAndCountRequests()
    {
        const QByteArray text = makeLogLine("a", "-", "GET /api/x HTTP/1.1\" 200")
            + makeLogLine("b", "-", "POST /API/y HTTP/1.1\" 404") + makeLogLine("c", "-", "PUT /api/x HTTP/1.1\" 200")
            + makeLogLine("d", "-", "GET /home HTTP/1.1\" 200", "11:00:00");
        QCOMPARE(listKeyNames(importText(text, {.where = "path=/api/* method=get,POST"}).trace),
                 (QStringList{"a", "b"}));
        QCOMPARE(listKeyNames(importText(text, {.where = "status!=4xx", .to = "2026-03-01 11:00"}).trace),
                 (QStringList{"a", "c"}));
        VERIFY_CONTAINS(joinNotices(importText(text, {.from = "2026-03-01T10:30Z"})), "excluded by the filters: 3");
        VERIFY_CONTAINS(captureInputError([&] { importText(text, {.from = "2026-03-02"}); }), "exclude all 4");
        VERIFY_CONTAINS(captureInputError([&] { importText(text, {.where = "/api"}); }),
                        "the filter '/api' is not of the form");
        VERIFY_CONTAINS(captureInputError([&] { importText(text, {.times = "sperad"}); }), "Did you mean 'spread'?");
    }

    void followerHandlesAppendAndRotation()
    {
        const QString path = m_directory.writeFile("live.log", makeLogLine("203.0.113.1"));
        const auto appendToFile = [](const QString& filePath, const QByteArray& text) {
            QFile file(filePath);
            QVERIFY(file.open(QFile::Append) && file.write(text) == text.size());
        };
        traffic::TrafficFollower follower(std::array{path.toStdString()}, {});
        QVERIFY(!follower.readMore());
        appendToFile(path, makeLogLine("203.0.113.22").left(11));
        QVERIFY(!follower.readMore());
        appendToFile(path, makeLogLine("203.0.113.22").mid(11));
        QVERIFY(follower.readMore());
        QVERIFY(QFile::rename(path, path + ".1"));
        appendToFile(path + ".1", makeLogLine("203.0.113.3"));
        appendToFile(path, makeLogLine("203.0.113.4").repeated(2));
        QVERIFY(follower.readMore() && follower.readMore() && !follower.readMore());
        QCOMPARE(m_directory.writeFile("live.log", makeLogLine("203.0.113.5")), path);
        QVERIFY(follower.readMore());
        QCOMPARE(listKeyNames(follower.getTraffic().trace),
                 (QStringList{"203.0.113.1", "203.0.113.22", "203.0.113.3", "203.0.113.4", "203.0.113.5"}));
        QCOMPARE(follower.getTraffic().trace.size(), 6U);
    }
};

SLUICE_TEST(ClientsTest);

} // namespace
} // namespace sluice::testing

#include "clients_test.moc"
