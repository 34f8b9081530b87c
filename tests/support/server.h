#pragma once

#include "core/redis/client.h"
#include "core/redis/connection.h"
#include "core/redis/sandbox.h"

namespace sluice::testing {

/// Processes events until `condition` is true. The timeout only ends a test that hangs.
void waitUntil(const std::function<bool()>& condition);

/// A loopback port that nothing listens on.
quint16 findFreePort();

/// The redis-server arguments to also listen on a loopback port.
QStringList makePortSettings(quint16 port);
QString formatLoopback(quint16 port);

/// A real redis-server that is private to the test.
class Server {
public:
    explicit Server(const QStringList& settings = {}, QByteArray password = {}, const QString& configFile = {});

    [[nodiscard]] redis::Endpoint getEndpoint() const { return m_sandbox.getEndpoint(); }
    [[nodiscard]] QString getUrl() const { return getEndpoint().toUrl(); }
    [[nodiscard]] qint64 getProcessId() const { return m_sandbox.getProcessId(); }
    /// Waits until the client is ready.
    [[nodiscard]] std::unique_ptr<redis::Client> createClient(
        redis::AccessMode access = redis::AccessMode::OwnKeys) const;

    /// Uses a separate connection with no command allowlist.
    redis::Reply runCommand(const redis::Command& command);
    QByteArrayList listKeys(const QByteArray& pattern = "*");
    /// Kills the process with SIGKILL.
    void crash() const;
    /// Sends SIGSTOP or SIGCONT. While the process is paused, the kernel still accepts connections for it.
    void setPaused(bool paused) const;

private:
    void openConnection();

    redis::Sandbox m_sandbox;
    QByteArray m_password;
    std::unique_ptr<redis::Connection> m_connection;
};

/// Waits for the first connection attempt to end, and returns its error message, if any.
QString waitForConnection(redis::Client& client);
/// Waits until the client is ready.
std::unique_ptr<redis::Client> connectClient(const QString& url, redis::AccessMode access = redis::AccessMode::OwnKeys);
/// Empty if connecting to `url` succeeds.
QString getConnectError(const QString& url);
redis::Reply sendToPrimary(redis::Client& client, const QString& primary, const redis::Command& command);
redis::Reply sendCommand(redis::Client& client, const redis::Command& command);

} // namespace sluice::testing
