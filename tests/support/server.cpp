#include "tests/support/server.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFile>
#include <QSet>
#include <QTcpServer>

#include <csignal>

namespace sluice::testing {

using namespace std::chrono_literals;

namespace {

redis::Reply awaitReply(const std::function<void(const redis::ReplyHandler&)>& send)
{
    std::optional<redis::Reply> result;
    send([&](const redis::Reply& reply) { result = reply; });
    waitUntil([&] { return result.has_value(); });
    return result.value_or(redis::Reply());
}

} // namespace

void waitUntil(const std::function<bool()>& condition)
{
    QTimer wakeTimer;
    wakeTimer.start(10ms);
    for (const QDeadlineTimer deadline(120s); !condition();) {
        if (deadline.hasExpired())
            qFatal("The test hangs");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

quint16 findFreePort()
{
    // The kernel may return the same port again before its first user starts listening.
    static QSet<quint16> usedPorts;
    for (;;) {
        QTcpServer probe;
        probe.listen(QHostAddress::LocalHost);
        if (!usedPorts.contains(probe.serverPort()))
            return *usedPorts.insert(probe.serverPort());
    }
}

QStringList makePortSettings(quint16 port)
{
    return {"--bind", "127.0.0.1", "--port", QString::number(port)};
}

QString formatLoopback(quint16 port)
{
    return "127.0.0.1:" + QString::number(port);
}

Server::Server(const QStringList& settings, QByteArray password, const QString& configFile)
    : m_password(std::move(password))
{
    const QObject context;
    QObject::connect(&m_sandbox, &redis::Sandbox::failed, &context,
                     [](const QString& reason) { qFatal("%s", qPrintable(reason)); });
    m_sandbox.start(settings, configFile);
    // A sentinel does not log that it is ready.
    waitUntil([this] { return QFile::exists(getEndpoint().socketPath); });
    openConnection();
}

void Server::openConnection()
{
    redis::Endpoint login = getEndpoint();
    login.password = m_password;
    bool failed = true;
    const QObject context;
    waitUntil([&] {
        if (std::exchange(failed, false)) {
            m_connection = std::make_unique<redis::Connection>(login, 60s);
            QObject::connect(m_connection.get(), &redis::Connection::failed, &context, [&] { failed = true; });
        }
        return m_connection->isReady();
    });
}

void Server::crash() const
{
    kill(static_cast<pid_t>(getProcessId()), SIGKILL);
}

void Server::setPaused(bool paused) const
{
    kill(static_cast<pid_t>(getProcessId()), paused ? SIGSTOP : SIGCONT);
}

std::unique_ptr<redis::Client> Server::createClient(redis::AccessMode access) const
{
    return connectClient(getUrl(), access);
}

redis::Reply Server::runCommand(const redis::Command& command)
{
    if (!m_connection->isReady())
        openConnection();
    return awaitReply([&](const redis::ReplyHandler& handler) { m_connection->send(command, handler); });
}

QByteArrayList Server::listKeys(const QByteArray& pattern)
{
    QByteArrayList names;
    for (const redis::Reply& name : runCommand({"KEYS", pattern}).items)
        names << name.text;
    std::ranges::sort(names);
    return names;
}

QString waitForConnection(redis::Client& client)
{
    waitUntil([&] { return client.getState() != redis::Client::State::Connecting; });
    return client.getErrorMessage();
}

std::unique_ptr<redis::Client> connectClient(const QString& url, redis::AccessMode access)
{
    auto client = std::make_unique<redis::Client>(redis::Endpoint::parse(url), access, 60s);
    if (const QString errorMessage = waitForConnection(*client); !errorMessage.isEmpty())
        qFatal("%s", qPrintable(errorMessage));
    return client;
}

QString getConnectError(const QString& url)
{
    redis::Client client(redis::Endpoint::parse(url));
    return waitForConnection(client);
}

redis::Reply sendToPrimary(redis::Client& client, const QString& primary, const redis::Command& command)
{
    return awaitReply([&](const redis::ReplyHandler& handler) { client.sendTo(primary, command, &client, handler); });
}

redis::Reply sendCommand(redis::Client& client, const redis::Command& command)
{
    return awaitReply([&](const redis::ReplyHandler& handler) { client.send(command, &client, handler); });
}

} // namespace sluice::testing
