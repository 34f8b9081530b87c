#include "tests/support/files.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

using namespace redis;

class SentinelTest : public QObject {
    Q_OBJECT

    TemporaryDirectory m_files;
    quint16 m_primaryPort = 0;
    quint16 m_replicaPort = 0;
    quint16 m_sentinelPort = 0;
    std::unique_ptr<Server> m_primary;
    std::unique_ptr<Server> m_replica;
    std::unique_ptr<Server> m_sentinel;

    std::unique_ptr<Server> startSentinel(quint16 port, quint16 monitoredPort)
    {
        const QString config =
            m_files.writeFile(QString::number(port) + ".conf",
                              "requirepass sentinel-marker\nsentinel monitor main 127.0.0.1 "
                                  + QByteArray::number(monitoredPort) + " 1\nsentinel auth-pass main data-marker\n");
        return std::make_unique<Server>(makePortSettings(port) << "--sentinel", "sentinel-marker", config);
    }

    static QString makeUrl(const QString& sentinels, const QString& login = ":data-marker")
    {
        return "redis+sentinel://" + login + '@' + sentinels + "/main/2?sentinel-password=sentinel-marker";
    }

private slots:
    void initTestCase()
    {
        m_primaryPort = findFreePort();
        m_replicaPort = findFreePort();
        m_sentinelPort = findFreePort();
        const QStringList shared{
            "--requirepass", "data-marker", "--masterauth", "data-marker", "--repl-diskless-sync-delay", "0"};
        m_primary = std::make_unique<Server>(makePortSettings(m_primaryPort) + shared, "data-marker");
        m_primary->runCommand({"SELECT", "2"});
        m_primary->runCommand({"SET", "k", "v"});
        m_replica =
            std::make_unique<Server>(makePortSettings(m_replicaPort) + shared
                                         + QStringList{"--replicaof", "127.0.0.1", QString::number(m_primaryPort)},
                                     "data-marker");
        waitUntil(
            [&] { return m_replica->runCommand({"INFO", "replication"}).text.contains("master_link_status:up"); });
        m_sentinel = startSentinel(m_sentinelPort, m_primaryPort);
    }

    void skipsUnreachableSentinel() const
    {
        const auto client =
            connectClient(makeUrl(formatLoopback(findFreePort()) + ',' + formatLoopback(m_sentinelPort)));
        QCOMPARE(sendCommand(*client, {"GET", "k"}).text, "v");
        QCOMPARE(client->getWarnings(), QStringList());
    }

    void reportsSentinelErrors() const
    {
        const QString validUrl = makeUrl(formatLoopback(m_sentinelPort));
        for (const auto& [address, expectedError] :
             {std::pair(validUrl.section('?', 0, 0), "a password is required"),
              {validUrl + "-wrong", "the password was rejected"},
              {QString(validUrl).replace("/main", "/other"), "does not monitor the service"},
              {makeUrl(formatLoopback(m_primaryPort)).replace("sentinel-marker", "data-marker"), "is not a sentinel"},
              {makeUrl(formatLoopback(m_sentinelPort), ":wrong-marker"), "(login)"}}) {
            const QString errorMessage = getConnectError(address);
            VERIFY_CONTAINS(errorMessage, expectedError);
            QVERIFY(!errorMessage.contains("marker"));
        }
    }

    void rejectsReplicaEvenIfRoleIsDenied()
    {
        const quint16 port = findFreePort();
        const auto staleSentinel = startSentinel(port, m_replicaPort);
        m_replica->runCommand(
            {"ACL", "SETUSER", "ann", "on", ">word", "~*", "-@all", "+@read", "+@connection", "-@dangerous"});
        VERIFY_CONTAINS(getConnectError(makeUrl(formatLoopback(port))), "it is a replica");
        VERIFY_CONTAINS(getConnectError(makeUrl(formatLoopback(port), "ann:word")), "it is a replica");
        QCOMPARE(getConnectError(makeUrl(formatLoopback(port) + ',' + formatLoopback(m_sentinelPort))), "");
    }

    void followsAFailoverWhileTheOldPrimaryIsStillUp()
    {
        const auto client = connectClient(makeUrl(formatLoopback(m_sentinelPort)));
        waitUntil([&] { return !m_sentinel->runCommand({"SENTINEL", "FAILOVER", "main"}).isFailure(); });
        const QByteArray port = "tcp_port:" + QByteArray::number(m_replicaPort);
        const Command writeAndGetInfo{"EVAL", "redis.call('SET', KEYS[1], 1) return redis.call('INFO', 'server')", "1",
                                      "sluice:k"};
        waitUntil([&] { return sendCommand(*client, writeAndGetInfo).text.contains(port); });
        QCOMPARE(sendCommand(*client, {"GET", "k"}).text, "v");

        m_sentinel->crash();
        waitUntil([&] { return client->getWarnings().join(' ').contains("Failover cannot be detected"); });
        QCOMPARE(sendCommand(*client, {"GET", "k"}).text, "v");
    }
};

SLUICE_TEST(SentinelTest);

} // namespace
} // namespace sluice::testing

#include "sentinel_test.moc"
