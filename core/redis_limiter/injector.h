#pragma once

#include "core/base/histogram.h"
#include "core/redis_limiter/redis_run.h"

namespace sluice::redis_limiter {

/// Sends a trace's events in real time. It is open-loop: a slow reply does not delay the next request.
class Injector : public QObject {
    Q_OBJECT
public:
    struct Statistics {
        std::size_t sentCount = 0;
        std::size_t plannedCount = 0;
        /// The time from each request's scheduled time until it was sent.
        Histogram::Summary sendLag;
        Histogram::Summary latency;
    };

    /// Bounds memory when the server cannot keep up. Time spent waiting for this limit counts as send lag.
    static constexpr std::size_t maxPending = 100'000;

    /// Starts at `firstEvent` once `run` has opened. Gaps between events are shortened to `maxGap`.
    explicit Injector(RedisRun& run, std::size_t firstEvent = 0, Micros maxGap = infiniteDuration);

    [[nodiscard]] Statistics getStatistics() const;

signals:
    /// Every request has been sent and has an outcome.
    void finished();

private:
    void sendDueEvents();

    RedisRun& m_run;
    std::size_t m_firstEvent;
    std::size_t m_nextEvent;
    Micros m_maxGap;
    /// Relative to the start of m_elapsed.
    Micros m_nextDueTime = 0;
    QElapsedTimer m_elapsed;
    QTimer m_timer{this};
    Histogram m_sendLag;
    Histogram m_latency;
};

} // namespace sluice::redis_limiter
