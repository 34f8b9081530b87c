#pragma once

#include "core/redis_limiter/injector.h"

namespace sluice::session {

/// Drives a RedisRun on the client's thread and publishes its decisions. All calls must be posted to that thread.
class RedisRunWorker : public QObject {
    Q_OBJECT
public:
    struct RunStatus {
        std::vector<analysis::Replay> replays;
        std::size_t decidedCount = 0;
        /// For an injection only.
        redis_limiter::Injector::Statistics report;
        Micros serverTime = 0;
        QString errorMessage;
        bool failed = false;
        QStringList notes;
        QByteArray name;
        /// Time since the server last replied, or 0 until that exceeds 2 s.
        Micros stallDuration = 0;
    };

    /// The run name begins with `namePrefix` unless that is empty.
    RedisRunWorker(std::shared_ptr<redis::Client> client, traffic::Trace trace, std::vector<Policy> policies,
                   QByteArray namePrefix = {});

    void startReplay();
    void replayUpTo(std::size_t count);
    void startInjection(std::size_t firstEvent, Micros maxGap);
    /// Sends a copy of the latest request of `key` before `time` in the trace.
    void sendRequest(KeyId key, Micros time);
    void updatePolicy(std::size_t index, const Policy& policy);
    /// Deletes the run's keys, then this object.
    void stop();

signals:
    void statusUpdated(const sluice::session::RedisRunWorker::RunStatus& status);

private:
    void start(redis_limiter::RunClock clock);
    void schedulePublish();
    void publishStatus();

    std::shared_ptr<redis::Client> m_client;
    traffic::Trace m_trace;
    std::vector<Policy> m_policies;
    QByteArray m_namePrefix;
    QByteArray m_name;
    std::unique_ptr<redis_limiter::RedisRun> m_run;
    redis_limiter::Injector* m_injector = nullptr;
    QTimer m_publishTimer{this};
    bool m_opened = false;
    bool m_failed = false;
};

} // namespace sluice::session
