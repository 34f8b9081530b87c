#pragma once

#include <atomic>
#include <chrono>
#include <deque>

namespace sluice::redis {

/// The maximum rate of read commands on one Client. Callers enforce it by waiting for getWaitTime().
class CommandRateLimit {
public:
    static constexpr int defaultPerSecond = 10'000;

    /// Thread-safe. 0 means unlimited.
    void setPerSecond(int commands) { m_perSecond = commands; }
    [[nodiscard]] int getPerSecond() const { return m_perSecond; }
    /// The maximum number of commands to send in one batch.
    [[nodiscard]] std::size_t getBatchSize() const;

    /// The time until the next batch may be sent.
    [[nodiscard]] std::chrono::microseconds getWaitTime() const;
    /// Records commands that each count as `weight` simple reads. Returns the time that they add to the wait.
    std::chrono::microseconds recordCommands(std::size_t commands, double weight = 1);
    [[nodiscard]] std::size_t countSentInLastSecond() const;

private:
    using Clock = std::chrono::steady_clock;

    std::atomic<int> m_perSecond = defaultPerSecond;
    Clock::time_point m_nextSendTime;
    std::deque<std::pair<Clock::time_point, std::size_t>> m_recentBatches;
};

} // namespace sluice::redis
