#pragma once

#include "core/session/redis_run_worker.h"
#include "core/session/server_session.h"

namespace sluice::session {

enum class Engine : std::uint8_t {
    InProcess,
    /// Redis decides requests at their trace timestamps, up to the cursor.
    Replay,
    /// Requests are sent in real time, and Redis decides them on the server clock.
    Inject,
};

/// Controls a run on Redis from the GUI thread. It keeps one RedisRunWorker synchronized with the traffic, the policies
/// and the cursor, and has no worker while the engine is InProcess.
class RedisRunController : public QObject {
    Q_OBJECT
public:
    explicit RedisRunController(ServerSession& server);
    ~RedisRunController() override;

    [[nodiscard]] Engine getEngine() const { return m_engine; }
    [[nodiscard]] const RedisRunWorker::RunStatus& getRunStatus() const { return m_status; }
    /// Whether getRunStatus() does not yet reflect the latest inputs.
    [[nodiscard]] bool isBusy() const;

    // Each setter restarts the run, except that an injection applies edited policies to its live keys.
    void setInputs(const traffic::Trace& trace, const std::vector<Policy>& policies);
    void setPolicies(const std::vector<Policy>& policies);
    void setNamePrefix(const QByteArray& namePrefix);

    void start(Engine engine, Micros cursor, Micros maxGap);
    void replayUntil(Micros cursor);
    /// Injects a copy of the latest request of `key` before `cursor`.
    void sendRequest(KeyId key, Micros cursor);

signals:
    void statusChanged();

private:
    void startWorker();
    void stopWorker();
    void scheduleRestart();
    void updateWorkerPolicies();
    template <class Call> void postToWorker(Call call);

    ServerSession& m_server;
    traffic::Trace m_trace;
    std::vector<Policy> m_policies;
    QByteArray m_namePrefix;
    Engine m_engine = Engine::InProcess;
    Micros m_cursor = 0;
    Micros m_maxGap = infiniteDuration;

    RedisRunWorker* m_worker = nullptr;
    /// Owns the connection to m_worker, so that destroying it drops queued updates from an old worker.
    std::unique_ptr<QObject> m_callbackContext;
    RedisRunWorker::RunStatus m_status;
    std::size_t m_replayTarget = 0;
    QTimer m_restartTimer;
    QTimer m_retuneTimer;
};

} // namespace sluice::session
