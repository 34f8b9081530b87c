#pragma once

#include "core/redis/connection.h"

namespace sluice::redis {

/// Polls one sentinel for the address of a service's primary, and switches to the next sentinel on failure.
class SentinelResolver : public QObject {
    Q_OBJECT
public:
    SentinelResolver(Endpoint endpoint, std::chrono::milliseconds timeout, QObject* parent = nullptr);

    /// Call this when the reported primary is unusable.
    void switchToNextSentinel();
    /// Empty unless every sentinel has failed.
    [[nodiscard]] const QString& getErrorMessage() const { return m_errorMessage; }

signals:
    /// Emitted for every successful poll, even if `primary` is unchanged.
    void primaryResolved(const sluice::redis::ServerAddress& primary);
    /// Every sentinel has failed in turn. Polling continues.
    void failed();

private:
    void queryPrimary();
    void handleReply(const Reply& reply);
    void handleFailure(const QString& reason);

    Endpoint m_endpoint;
    std::chrono::milliseconds m_timeout;
    Connection* m_connection = nullptr;
    qsizetype m_sentinelIndex = 0;
    QStringList m_failures;
    QString m_errorMessage;
    QTimer m_pollTimer{this};
};

} // namespace sluice::redis
