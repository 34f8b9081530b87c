#include "tests/support/cluster.h"
#include "tests/ui/window_fixture.h"

#include <QJsonDocument>
#include <QLabel>

namespace sluice::testing {
namespace {

class PartialClusterTest : public QObject {
    Q_OBJECT

    static bool hasVisibleText(const WindowFixture& fixture, const QString& text)
    {
        return std::ranges::any_of(fixture.window.findChildren<QLabel*>(), [&](const QLabel* label) {
            return label->isVisible() && label->text().contains(text);
        });
    }

private slots:
    void unknownEndpointsMakeScanIncomplete()
    {
        Cluster cluster;
        for (int index = 0; index < 30; ++index)
            cluster.runCommand({"SET", "rlflx:user" + QByteArray::number(index), "1", "EX", "600"});
        const QStringList inspect{"inspect", "--redis", cluster.getUrl()};
        const auto runInspect = [&](const QStringList& flags) {
            return runProgram(getProgramPath("sluice-cli"), inspect + flags);
        };
        QCOMPARE(QJsonDocument::fromJson(runInspect({"--json"}).output)["complete"], true);

        // With no hostname configured, CLUSTER SLOTS gives "?" for every node.
        cluster.runOnAllNodes({"CONFIG", "SET", "cluster-preferred-endpoint-type", "hostname"});
        const ProcessResult scan = runInspect({"--json"});
        QCOMPARE(scan.exitCode, 3);
        VERIFY_CONTAINS(scan.errorOutput, "10923 of the cluster's 16384 slots");
        QCOMPARE(QJsonDocument::fromJson(scan.output)["complete"], false);
        QCOMPARE(QJsonDocument::fromJson(scan.output)["scanned"].toInteger(), cluster.getNode(0).listKeys().size());

        const QString unreachableClient = cluster.getNode(1).listKeys().at(0).mid(6);
        for (const QStringList& flags : {QStringList(), QStringList{"--layout", "rate-limiter-flexible"}}) {
            const ProcessResult search = runInspect(flags + QStringList{"--client", unreachableClient});
            QCOMPARE(search.exitCode, 3);
            QVERIFY(!search.output.contains("No recognised limiter"));
        }

        const WindowFixture fixture(ui::LaunchOptions{.redisUrl = cluster.getUrl()});
        waitUntil([&] {
            return hasVisibleText(fixture, "last scan interrupted") || hasVisibleText(fixture, "scan complete");
        });
        QVERIFY(hasVisibleText(fixture, "The scan is incomplete"));
        QVERIFY(!hasVisibleText(fixture, "scan complete"));
    }
};

SLUICE_TEST(PartialClusterTest);

} // namespace
} // namespace sluice::testing

#include "partial_cluster_test.moc"
