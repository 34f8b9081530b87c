#include "core/redis_limiter/injector.h"

namespace sluice::redis_limiter {

Injector::Injector(RedisRun& run, std::size_t firstEvent, Micros maxGap)
    : QObject(&run)
    , m_run(run)
    , m_firstEvent(firstEvent)
    , m_nextEvent(firstEvent)
    , m_maxGap(maxGap)
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    m_timer.callOnTimeout(this, &Injector::sendDueEvents);
    connect(&run, &RedisRun::opened, this, [this] {
        m_elapsed.start();
        sendDueEvents();
    });
    connect(&run, &RedisRun::batchDecided, this, [this](std::size_t, const DecisionBatch& batch, Micros latency) {
        if (batch.errorMessage.isEmpty())
            m_latency.addSample(latency, std::ssize(batch.events));
        if (m_nextEvent == m_run.getTrace().size() && m_run.getPendingCount() == 0)
            emit finished();
    });
}

void Injector::sendDueEvents()
{
    // A request that is counted but never sent would be reported as an error.
    if (m_run.isStopped())
        return;
    const traffic::Column<Micros>& times = m_run.getTrace().times;
    const Micros now = m_elapsed.nsecsElapsed() / 1000;
    std::vector<traffic::EventIndex> events;
    for (const std::size_t pendingCount = m_run.getPendingCount();
         m_nextEvent < times.size() && m_nextDueTime <= now && pendingCount + events.size() < maxPending;) {
        m_sendLag.addSample(now - m_nextDueTime);
        events.push_back(static_cast<traffic::EventIndex>(m_nextEvent++));
        if (m_nextEvent < times.size())
            m_nextDueTime += std::min(times[m_nextEvent] - times[m_nextEvent - 1], m_maxGap);
    }
    m_run.send(events);
    if (m_nextEvent < times.size())
        m_timer.start(std::chrono::milliseconds(
            divideRoundingUp(std::clamp(m_nextDueTime - now, Micros{1}, minute), millisecond)));
}

Injector::Statistics Injector::getStatistics() const
{
    return {m_nextEvent - m_firstEvent, m_run.getTrace().size() - m_firstEvent, m_sendLag.getSummary(),
            m_latency.getSummary()};
}

} // namespace sluice::redis_limiter
