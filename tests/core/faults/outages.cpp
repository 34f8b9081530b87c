#include "tests/core/faults/outages.h"

namespace sluice::testing {
namespace {

using namespace std::chrono_literals;
using Action = std::function<void(ProxiedServer&)>;

Action makeCommandAction(const redis::Command& command)
{
    return [command](ProxiedServer& setup) { setup.server->runCommand(command); };
}

/// For a change that affects only new connections.
Action withReconnect(const Action& change)
{
    return [change](ProxiedServer& setup) {
        change(setup);
        setup.proxy.dropConnections();
    };
}

Action makeProxyAction(Proxy::Mode mode)
{
    return [mode](ProxiedServer& setup) { setup.proxy.setMode(mode); };
}

Action makeCertificateAction(const QString& name)
{
    return withReconnect([name](ProxiedServer& setup) {
        const QByteArray path = setup.certificates->filePath(name).toUtf8();
        setup.server->runCommand({"CONFIG", "SET", "tls-cert-file", path + ".pem", "tls-key-file", path + ".key"});
    });
}

void waitForInfoText(Server& server, const QByteArray& expectedText)
{
    waitUntil([&] { return server.runCommand({"INFO"}).text.contains(expectedText); });
}

void startSlowReload(ProxiedServer& setup)
{
    setup.server->runCommand({"DEBUG", "POPULATE", "30000"});
    setup.server->runCommand(
        {"CONFIG", "SET", "key-load-delay", "1000", "loading-process-events-interval-bytes", "1024"});
    const auto connection = std::make_shared<redis::Connection>(setup.server->getEndpoint(), 120s);
    connection->send({"DEBUG", "RELOAD"}, [](const redis::Reply&) { });
    setup.outageResource = connection;
    waitForInfoText(*setup.server, "\nloading:1");
}

void replicateFromPrimary(ProxiedServer& setup)
{
    const quint16 port = findFreePort();
    const auto primary =
        std::make_shared<Server>(makePortSettings(port) + QStringList{"--repl-diskless-sync-delay", "0"});
    addClientCounters(*primary);
    setup.outageResource = primary;
    setup.server->runCommand({"REPLICAOF", "127.0.0.1", QByteArray::number(port)});
    waitForInfoText(*setup.server, "master_link_status:up");
}

void replicateFromSilentPeer(ProxiedServer& setup)
{
    const auto primary = std::make_shared<QTcpServer>();
    primary->listen(QHostAddress::LocalHost);
    setup.outageResource = primary;
    setup.server->runCommand({"REPLICAOF", "127.0.0.1", QByteArray::number(primary->serverPort())});
}

} // namespace

void addClientCounters(Server& server)
{
    server.runCommand({"EVAL", "for i = 1, ARGV[1] do redis.call('SET', 'rlflx:u' .. i, 3, 'EX', 3600) end", "0",
                       QByteArray::number(clientCount)});
}

ProxiedServer::ProxiedServer(bool tls)
{
    if (tls) {
        certificates.emplace();
        certificates->issueCertificate("cache.test");
        certificates->issueCertificate("stranger", Certificates::Signer::Self);
        certificates->issueExpiredCertificate("old");
    }
    startServer();
}

void ProxiedServer::startServer()
{
    server.reset();
    server = std::make_unique<Server>(QStringList{"--bind", "127.0.0.1", "--enable-debug-command", "local"}
                                      + (certificates ? certificates->getTlsSettings(port, "cache.test")
                                                      : QStringList{"--port", QString::number(port)}));
    addClientCounters(*server);
    server->runCommand({"ACL", "SETUSER", "ann", "on", ">word", "~*", "+@all"});
}

QString ProxiedServer::getUrl() const
{
    const QString location = "://ann:word@" + proxy.getAddress();
    return certificates ? "rediss" + location + "?name=cache.test&ca=" + certificates->filePath("ca.pem")
                        : "redis" + location;
}

const std::vector<Outage>& getOutages()
{
    using enum Outage::Kind;
    const Action relay = withReconnect(makeProxyAction(Proxy::Mode::Relay));
    const Action promote = makeCommandAction({"REPLICAOF", "NO", "ONE"});
    static const std::vector<Outage> result{
        {"killed and restarted", Total, "closed the connection", [](ProxiedServer& setup) { setup.server->crash(); },
         &ProxiedServer::startServer},
        {"paused", Timeout, "timed out after", [](ProxiedServer& setup) { setup.server->setPaused(true); },
         [](ProxiedServer& setup) { setup.server->setPaused(false); }},
        {"loading", Total, "LOADING", startSlowReload, makeCommandAction({"CONFIG", "SET", "key-load-delay", "0"})},
        {"cut in a reply", Total, "closed the connection", makeProxyAction(Proxy::Mode::TruncateReplies), relay},
        {"never answers", Timeout, "timed out after", makeProxyAction(Proxy::Mode::Silent), relay},
        {"not Redis", Total, "does not speak the Redis protocol", makeProxyAction(Proxy::Mode::ReplyWithHttp), relay},
        {"out of memory", WritesOnly, "OOM", makeCommandAction({"CONFIG", "SET", "maxmemory", "1"}),
         makeCommandAction({"CONFIG", "SET", "maxmemory", "0"})},
        {"read-only replica", WritesOnly, "read only replica", replicateFromPrimary, promote},
        {"replica with no primary", Total, "replica", replicateFromSilentPeer, promote},
        {"password changed", Total, "authentication failed",
         withReconnect(makeCommandAction({"ACL", "SETUSER", "ann", "resetpass", ">other"})),
         makeCommandAction({"ACL", "SETUSER", "ann", ">word"})},
        {"untrusted certificate", Tls, "it is not trusted", makeCertificateAction("stranger"),
         makeCertificateAction("cache.test")},
        {"expired certificate", Tls, "has expired", makeCertificateAction("old"), makeCertificateAction("cache.test")},
    };
    return result;
}

} // namespace sluice::testing
