#include "core/redis/script_queue.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

#include <QTcpServer>
#include <QTcpSocket>

#include <iostream>

namespace sluice::testing {
namespace {

using namespace redis;
using namespace std::chrono_literals;

class ClientTest : public QObject {
    Q_OBJECT
private slots:
    void parsesUrls()
    {
        const Endpoint full = Endpoint::parse(" REDIS://ann:p@ss/%3A#@[::1]:7000/2 ");
        QCOMPARE(full.password, "p@ss/:#");
        QCOMPARE(full.toUrl(), "redis://ann:@[::1]:7000/2");
        QCOMPARE(Endpoint::parse("cache").toUrl(), "redis://cache:6379");
        QCOMPARE(Endpoint::parse("unix:///run/a@b.sock?db=3").socketPath, "/run/a@b.sock");
        QCOMPARE(Endpoint::parse("unix://ann:pw@/run/r.sock?db=3").toUrl(), "unix://ann:@/run/r.sock?db=3");
        qputenv("REDISCLI_AUTH", "from-environment");
        QCOMPARE(Endpoint::parse("redis://cache").password, "from-environment");
        qunsetenv("REDISCLI_AUTH");
    }

    void urlRoundTripKeepsOptionsAndOmitsPasswords()
    {
        for (const QString url :
             {"rediss://ann:@cache:6380/1?ca=/a%20b/ca.pem&cert=c.pem&key=k.pem&name=real.example&verify=no",
              "redis://seed:6379?map=10.0.0.1:6379=localhost:7001,[fd00::1]:6379=localhost:7002",
              "rediss+sentinel://one:26379,[::1]:5000/my%2Fservice/3?sentinel-user=watch"})
            QCOMPARE(Endpoint::parse(url).toUrl(), url);
        const Endpoint both = Endpoint::parse("redis+sentinel://:a?b@c@one,two/main?sentinel-password=d@e");
        QCOMPARE(both.password, "a?b@c");
        QCOMPARE(both.sentinels.password, "d@e");
        QCOMPARE(both.toUrl(), "redis+sentinel://one:26379,two:26379/main");
        QCOMPARE(Endpoint::parse("rediss://cache?ca=/home/a@b/ca.pem").tls.caCertificatePath, "/home/a@b/ca.pem");
    }

    void invalidUrlErrorOmitsPassword()
    {
        for (const auto& [url, expectedError] :
             {std::pair("http://:marker@cache", "not 'http://'"),
              {"redis://:marker@cache:99999", "port from 1 to 65535"},
              {"redis://:marker@cache/one", "must be a number"},
              {"redis://ann:marker", "needs a host"},
              {"redis://cache?password=marker", "option that is unknown"},
              {"redis+sentinel://one/s?sentinel-password=a&marker=b", "option that is unknown"},
              {"redis+sentinel://one:1/s?typo=1&sentinel-password=a@marker", "option that is unknown"},
              {"redis://:marker@cache?ca=ca.pem", "starts with rediss://"},
              {"rediss://:marker@cache?key=k.pem", "requires a client certificate"},
              {"rediss://:marker@cache?verify=0", "yes or no"},
              {"redis://:marker@cache?map=a:1=b:2,c=d:4", "Entry 2 of the address map"},
              {"redis+sentinel://:marker@one", "requires the service name"},
              {"redis+sentinel://:marker@one,/s", "Each sentinel needs"},
              {"unix://marker.sock", "absolute path"},
              {"unix:///r.sock?password=marker", "only ?db="}}) {
            const QString message = captureInputError([&] { Endpoint::parse(url); });
            VERIFY_CONTAINS(message, expectedError);
            QVERIFY(!message.contains("marker"));
        }
    }

    void logsInOverTcp()
    {
        const QString port = QString::number(findFreePort());
        Server server({"--bind", "127.0.0.1", "--port", port, "--requirepass", "root-word"}, "root-word");
        server.runCommand({"ACL", "SETUSER", "ann", "on", ">ann-word", "~*", "+get", "+select"});
        server.runCommand({"SELECT", "2"});
        server.runCommand({"SET", "k", QByteArray("a\0b", 3)});
        const QString address = "127.0.0.1:" + port;

        Client client(Endpoint::parse("redis://ann:ann-word@" + address + "/2"));
        QCOMPARE(waitForConnection(client), "");
        QCOMPARE(sendCommand(client, {"GET", "k"}).text, QByteArray("a\0b", 3));
        QCOMPARE(getConnectError("redis://:root-word@" + address), "");
        VERIFY_CONTAINS(getConnectError(address), "a password is required");
        VERIFY_CONTAINS(getConnectError("redis://ann:marker@" + address), "authentication failed");
        QVERIFY(!getConnectError("redis://:marker@" + address).contains("marker"));
        VERIFY_CONTAINS(getConnectError("redis://:root-word@" + address + "/99"), "cannot select database 99");
    }

    void reportsConnectionErrors()
    {
        VERIFY_CONTAINS(getConnectError("127.0.0.1:" + QString::number(findFreePort())), "(TCP): connection refused");
        // A DNS label this long is rejected without querying a DNS server.
        Client unresolvable({.host = QString(70, 'a')});
        VERIFY_CONTAINS(waitForConnection(unresolvable), "(DNS lookup)");
        VERIFY_CONTAINS(getConnectError("unix://" + QTemporaryDir().filePath("absent.sock")), "no such socket");
    }

    void rejectsNonRedisPeer_data()
    {
        QTest::addColumn<QByteArray>("reply");
        QTest::addColumn<QString>("expectedError");
        QTest::newRow("no reply") << QByteArray() << "timed out after 0.1 s";
        QTest::newRow("HTTP") << QByteArray("HTTP/1.1 400 Bad Request\r\n") << "does not speak the Redis protocol";
        QTest::newRow("oversized array") << QByteArray("*2000000000\r\n") << "too large";
        QTest::newRow("deeply nested array") << QByteArray("*1\r\n").repeated(7) << "too deeply nested";
        QTest::newRow("nested oversized arrays") << QByteArray("*600000\r\n").repeated(2) << "too large";
        QTest::newRow("oversized string") << "$999999999\r\n" + QByteArray(65 << 20, 'x') << "too large";
        QTest::newRow("unterminated line") << '+' + QByteArray(100'000, 'x') << "too large";
        QTest::newRow("POP3") << QByteArray("+OK ready\r\n") << "does not speak the Redis protocol";
    }

    void rejectsNonRedisPeer()
    {
        QFETCH(QByteArray, reply);
        QFETCH(QString, expectedError);
        QTcpServer peer;
        QVERIFY(peer.listen(QHostAddress::LocalHost));
        connect(&peer, &QTcpServer::newConnection, this, [&] { peer.nextPendingConnection()->write(reply); });
        Client client({.host = "127.0.0.1", .port = peer.serverPort()}, AccessMode::ReadOnly,
                      reply.isEmpty() ? 100ms : 60s);
        VERIFY_CONTAINS(waitForConnection(client), expectedError);
    }

    void acceptsMaximumSizeReplies()
    {
        ReplyReader reader;
        Reply reply;
        const auto feedAndRead = [&](const QByteArray& bytes) {
            bool complete = false;
            for (qsizetype from = 0; from < bytes.size(); from += 8192) {
                reader.feedBytes(bytes.mid(from, 8192));
                complete = reader.readNext(reply);
            }
            return complete;
        };
        QVERIFY(feedAndRead(QByteArray("*1\r\n").repeated(6) + ":1\r\n"));
        QVERIFY(feedAndRead("*1000000\r\n" + QByteArray(":1\r\n").repeated(1'000'000)));
        QVERIFY(feedAndRead("$67000000\r\n" + QByteArray(67'000'000, 'x') + "\r\n"));
        QCOMPARE(reply.text.size(), 67'000'000);
        QCOMPARE(reader.getErrorMessage(), "");
    }

    void triesEveryResolvedAddress()
    {
        const quint16 port = findFreePort();
        const Server server(makePortSettings(port));
        QCOMPARE(getConnectError("localhost:" + QString::number(port)), "");
    }

    void pipelinedRepliesKeepTheirOrder()
    {
        Server server;
        const auto client = server.createClient();
        QByteArrayList sent;
        QByteArrayList received;
        for (int i = 0; i < 5000; ++i) {
            sent << QByteArray::number(i);
            client->send({"PING", sent.last()}, this, [&](const Reply& reply) { received << reply.text; });
        }
        waitUntil([&] { return received.size() == sent.size(); });
        QCOMPARE(received, sent);
    }

    void allowlistBlocksWritesBeforeSending()
    {
        Server server;
        const auto client = server.createClient(AccessMode::ReadOnly);
        const auto makeWriteCommand = [](const QByteArray& key) {
            return Command{"EVAL", "return redis.call('SET', KEYS[1], 1)", "1", key};
        };
        for (const Command& command :
             {Command{"set", "a", "1"}, {"FLUSHALL"}, {"KEYS", "*"}, makeWriteCommand("sluice:x")})
            VERIFY_CONTAINS(sendCommand(*client, command).getErrorMessage(), "read-only");
        client->setAccess(AccessMode::OwnKeys);
        for (const Command& command : {Command{"FLUSHALL"}, makeWriteCommand("theirs"), {"EVAL", "return 1", "0"}})
            VERIFY_CONTAINS(sendCommand(*client, command).getErrorMessage(), "only keys with the prefix 'sluice:'");
        QVERIFY(!server.runCommand({"INFO", "commandstats"}).text.contains("eval"));
        QCOMPARE(sendCommand(*client, makeWriteCommand("sluice:x")).text, "OK");
        QCOMPARE(server.listKeys(), QByteArrayList{"sluice:x"});
    }

    void reconnectsWithoutResending()
    {
        Server server;
        const auto client = server.createClient();
        server.runCommand({"CLIENT", "PAUSE", "60000", "WRITE"});
        std::optional<Reply> result;
        client->send({"EVAL", "return redis.call('INCR', KEYS[1])", "1", "sluice:n"}, this,
                     [&](const Reply& reply) { result = reply; });
        waitUntil([&] { return server.runCommand({"INFO", "clients"}).text.contains("blocked_clients:1"); });
        server.runCommand({"CLIENT", "KILL", "TYPE", "normal"});
        server.runCommand({"CLIENT", "UNPAUSE"});
        waitUntil([&] { return result && client->getState() == Client::State::Ready; });
        QCOMPARE(result.value_or(Reply()).type, Reply::Type::Lost);
        QCOMPARE(sendCommand(*client, {"GET", "sluice:n"}).type, Reply::Type::Nil);
    }

    void scriptCallsStayOrderedAfterNoscript()
    {
        Server server;
        const auto client = server.createClient();
        ScriptQueue queue(*client, "sluice:t:turn");
        const LuaScript lease({"lease"});
        QList<std::int64_t> removed;
        const auto removeKey = [&] {
            queue.callScript(lease, {"sluice:t:k"}, {"0"}, [&](const Reply& reply) { removed << reply.integer; });
        };
        removeKey();
        waitUntil([&] { return removed.size() == 1; });
        server.runCommand({"SET", "sluice:t:k", "1"});
        server.runCommand({"SCRIPT", "FLUSH"});

        // Another caller reloads the script between the two calls.
        removeKey();
        client->send({"EVAL", lease.getSource(), "3", "sluice:other:k", "sluice:other:turn", "sluice:other:absent", "0",
                      "", "1"},
                     this, [](const Reply&) { });
        removeKey();
        waitUntil([&] { return removed.size() == 3; });
        QCOMPARE(removed, (QList<std::int64_t>{0, 1, 0}));
    }

    void sandboxExitsWhenParentIsKilled()
    {
#ifndef Q_OS_LINUX
        QSKIP("Only Linux ties a process to its parent.");
#endif
        // A second instance of this program runs this test as the sandbox's parent.
        if (qEnvironmentVariableIsSet("SLUICE_OWN_A_SANDBOX")) {
            const Server server;
            std::cout << "socket " << server.getEndpoint().socketPath.toStdString() << '\n' << std::flush;
            waitUntil([] { return false; });
        }
        const QTemporaryDir tempDirectory;
        QProcess parentProcess;
        parentProcess.setEnvironment(QProcess::systemEnvironment()
                                     << "SLUICE_OWN_A_SANDBOX=1" << "TMPDIR=" + tempDirectory.path());
        parentProcess.start(QCoreApplication::applicationFilePath(),
                            {"ClientTest", QTest::currentTestFunction(), "-silent"});
        QString output;
        waitUntil([&] { return (output += parentProcess.readAll()).contains(".sock\n"); });
        Client client({.socketPath = output.section("socket ", 1).trimmed()});
        QCOMPARE(waitForConnection(client), "");
        parentProcess.kill();
        parentProcess.waitForFinished();
        waitUntil([&] { return client.getErrorMessage().contains("connection refused"); });
    }

    void sandboxIsPrivateAndExitsOnDestruction()
    {
        auto server = std::make_unique<Server>();
        QCOMPARE(server->runCommand({"CONFIG", "GET", "port"}).items.at(1).text, "0");
        const QString socket = server->getEndpoint().socketPath;
        QVERIFY(!(QFile::permissions(socket) & QFile::WriteOther));
        server.reset();
        QVERIFY(!QFile::exists(socket));
    }
};

SLUICE_TEST(ClientTest);

} // namespace
} // namespace sluice::testing

#include "client_test.moc"
