#include "core/session/redis_run_worker.h"

#include <QThread>

namespace sluice::session {

RedisRunWorker::RedisRunWorker(std::shared_ptr<redis::Client> client, traffic::Trace trace,
                               std::vector<Policy> policies, QByteArray namePrefix)
    : m_client(std::move(client))
    , m_trace(std::move(trace))
    , m_policies(std::move(policies))
    , m_namePrefix(std::move(namePrefix))
{
    m_publishTimer.setInterval(40);
    m_publishTimer.callOnTimeout(this, &RedisRunWorker::publishStatus);
}

void RedisRunWorker::start(redis_limiter::RunClock clock)
{
    m_name = redis_limiter::generateRunName(!m_namePrefix.isEmpty()                        ? m_namePrefix
                                                : clock == redis_limiter::RunClock::Server ? "inject"
                                                                                           : "replay");
    m_run = std::make_unique<redis_limiter::RedisRun>(*m_client, m_trace, m_policies,
                                                      redis_limiter::RunOptions{m_name, clock});
    // The server clock advances continuously during an injection, so its timer repeats.
    m_publishTimer.setSingleShot(clock == redis_limiter::RunClock::Replayed);
    connect(m_run.get(), &redis_limiter::RedisRun::batchDecided, this, &RedisRunWorker::schedulePublish);
    connect(m_run.get(), &redis_limiter::RedisRun::opened, this, [this] {
        m_opened = true;
        schedulePublish();
    });
    connect(m_run.get(), &redis_limiter::RedisRun::failed, this, [this] {
        m_failed = true;
        m_publishTimer.stop();
        publishStatus();
    });
}

void RedisRunWorker::startReplay()
{
    start(redis_limiter::RunClock::Replayed);
}

void RedisRunWorker::replayUpTo(std::size_t count)
{
    m_run->replayUpTo(count);
    if (m_opened)
        schedulePublish();
}

void RedisRunWorker::startInjection(std::size_t firstEvent, Micros maxGap)
{
    start(redis_limiter::RunClock::Server);
    m_injector = new redis_limiter::Injector(*m_run, firstEvent, maxGap);
}

void RedisRunWorker::sendRequest(KeyId key, Micros time)
{
    if (m_opened)
        m_run->send(std::array{traffic::findLatestEvent(m_trace, key, time)});
}

void RedisRunWorker::updatePolicy(std::size_t index, const Policy& policy)
{
    m_run->retune(index, policy);
}

void RedisRunWorker::stop()
{
    m_run->disconnect(this);
    m_publishTimer.stop();
    connect(m_run.get(), &redis_limiter::RedisRun::closed, this, &QObject::deleteLater);
    // On shutdown the thread may finish before an unresponsive server lets the run close.
    connect(thread(), &QThread::finished, this, [this] { delete this; });
    m_run->close(true);
}

void RedisRunWorker::schedulePublish()
{
    if (!m_publishTimer.isActive() && !m_failed)
        m_publishTimer.start();
}

void RedisRunWorker::publishStatus()
{
    const std::optional<Micros> elapsed = m_run->getStallDuration();
    if (elapsed)
        schedulePublish();
    const Micros stallDuration = elapsed > 2 * second && !m_failed ? elapsed.value_or(0) : 0;
    const QString errorMessage = stallDuration > 0
        ? tr("The server has not answered for %1 s.").arg(stallDuration / second)
        : m_run->getErrorMessage();
    emit statusUpdated({m_run->getReplays(), m_run->getDecidedCount(),
                        m_injector != nullptr ? m_injector->getStatistics() : redis_limiter::Injector::Statistics(),
                        m_run->getServerTime(), errorMessage, m_failed, m_run->getWarnings(), m_name, stallDuration});
}

} // namespace sluice::session
