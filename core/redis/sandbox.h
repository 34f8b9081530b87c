#pragma once

#include "core/redis/endpoint.h"

#include <QProcess>
#include <QTemporaryDir>

namespace sluice::redis {

/// A private redis-server on a Unix socket, with no persistence, that is killed with this object. On Linux it is also
/// killed when the starting thread exits, so a crash leaves no orphan process.
class Sandbox : public QObject {
    Q_OBJECT
public:
    explicit Sandbox(QObject* parent = nullptr);
    ~Sandbox() override;

    /// `settings` are extra redis-server arguments, which override `configFile`.
    void start(const QStringList& settings = {}, const QString& configFile = {});
    [[nodiscard]] Endpoint getEndpoint() const;
    [[nodiscard]] qint64 getProcessId() const { return m_server.processId(); }

signals:
    void started();
    /// The server failed to start, or exited unexpectedly.
    void failed(const QString& reason);

private:
    void readLog();

    QTemporaryDir m_directory;
    QProcess m_server;
    QByteArray m_lastLogLine;
};

} // namespace sluice::redis
