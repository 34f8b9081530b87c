#include "core/session/redis_run_controller.h"

namespace sluice::session {

RedisRunController::RedisRunController(ServerSession& server)
    : m_server(server)
{
    // Debounce, so that a slider drag does not send every intermediate value to Redis.
    for (QTimer* timer : {&m_restartTimer, &m_retuneTimer}) {
        timer->setSingleShot(true);
        timer->setInterval(120);
    }
    m_restartTimer.callOnTimeout(this, &RedisRunController::startWorker);
    m_retuneTimer.callOnTimeout(this, &RedisRunController::updateWorkerPolicies);
}

RedisRunController::~RedisRunController()
{
    stopWorker();
}

template <class Call> void RedisRunController::postToWorker(Call call)
{
    if (m_worker != nullptr)
        QMetaObject::invokeMethod(m_worker, [worker = m_worker, call = std::move(call)] { call(*worker); });
}

bool RedisRunController::isBusy() const
{
    const bool replayPending = m_engine == Engine::Replay && !m_status.failed
        && (m_status.replays.empty() || m_status.decidedCount < m_replayTarget);
    return replayPending || m_restartTimer.isActive() || m_retuneTimer.isActive();
}

void RedisRunController::setInputs(const traffic::Trace& trace, const std::vector<Policy>& policies)
{
    m_trace = trace;
    m_policies = policies;
    scheduleRestart();
}

void RedisRunController::setPolicies(const std::vector<Policy>& policies)
{
    const bool appliesInPlace = m_engine == Engine::Inject && policies.size() == m_policies.size();
    m_policies = policies;
    if (appliesInPlace)
        m_retuneTimer.start();
    else
        scheduleRestart();
}

void RedisRunController::setNamePrefix(const QByteArray& namePrefix)
{
    if (std::exchange(m_namePrefix, namePrefix) != namePrefix)
        scheduleRestart();
}

void RedisRunController::start(Engine engine, Micros cursor, Micros maxGap)
{
    stopWorker();
    m_engine = engine;
    m_cursor = cursor;
    m_maxGap = maxGap;
    startWorker();
}

void RedisRunController::replayUntil(Micros cursor)
{
    if (m_engine != Engine::Replay)
        return;
    m_cursor = cursor;
    const auto count =
        static_cast<std::size_t>(std::ranges::upper_bound(m_trace.times, cursor) - m_trace.times.begin());
    if (m_worker != nullptr && count > m_replayTarget)
        postToWorker([target = m_replayTarget = count](RedisRunWorker& worker) { worker.replayUpTo(target); });
}

void RedisRunController::sendRequest(KeyId key, Micros cursor)
{
    postToWorker([key, cursor](RedisRunWorker& worker) { worker.sendRequest(key, cursor); });
}

void RedisRunController::scheduleRestart()
{
    if (m_engine == Engine::InProcess)
        return;
    stopWorker();
    m_restartTimer.start();
}

void RedisRunController::startWorker()
{
    if (m_engine == Engine::InProcess)
        return;
    m_worker = new RedisRunWorker(m_server.getWriter(), m_trace, m_policies, m_namePrefix);
    m_callbackContext = std::make_unique<QObject>();
    connect(m_worker, &RedisRunWorker::statusUpdated, m_callbackContext.get(),
            [this](const RedisRunWorker::RunStatus& status) {
                m_status = status;
                emit statusChanged();
            });
    m_worker->moveToThread(m_server.getWorkerThread());
    if (m_engine == Engine::Replay) {
        postToWorker([](RedisRunWorker& worker) { worker.startReplay(); });
        replayUntil(m_cursor);
    } else {
        const auto next =
            static_cast<std::size_t>(std::ranges::lower_bound(m_trace.times, m_cursor) - m_trace.times.begin());
        postToWorker([first = next % m_trace.size(), gap = m_maxGap](RedisRunWorker& worker) {
            worker.startInjection(first, gap);
        });
    }
    emit statusChanged();
}

void RedisRunController::stopWorker()
{
    postToWorker([](RedisRunWorker& worker) { worker.stop(); });
    m_worker = nullptr;
    m_callbackContext.reset();
    m_status = {};
    m_replayTarget = 0;
    m_restartTimer.stop();
    m_retuneTimer.stop();
}

void RedisRunController::updateWorkerPolicies()
{
    postToWorker([policies = m_policies](RedisRunWorker& worker) {
        for (std::size_t index = 0; index < policies.size(); ++index)
            worker.updatePolicy(index, policies[index]);
    });
}

} // namespace sluice::session
