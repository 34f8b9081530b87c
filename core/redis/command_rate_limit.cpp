#include "core/redis/command_rate_limit.h"

#include <algorithm>

namespace sluice::redis {

using namespace std::chrono_literals;

std::size_t CommandRateLimit::getBatchSize() const
{
    const int limit = getPerSecond();
    return static_cast<std::size_t>(limit == 0 ? 4096 : std::clamp(limit / 50, 1, 500));
}

std::chrono::microseconds CommandRateLimit::getWaitTime() const
{
    return getPerSecond() == 0
        ? 0us
        : std::max(0us, std::chrono::ceil<std::chrono::microseconds>(m_nextSendTime - Clock::now()));
}

std::chrono::microseconds CommandRateLimit::recordCommands(std::size_t commands, double weight)
{
    const Clock::time_point now = Clock::now();
    m_recentBatches.emplace_back(now, commands);
    while (m_recentBatches.front().first < now - 1s)
        m_recentBatches.pop_front();
    const int limit = getPerSecond();
    const std::chrono::microseconds duration(
        limit == 0 ? 0 : static_cast<std::int64_t>(static_cast<double>(commands) * weight * 1e6 / limit));
    m_nextSendTime = std::max(m_nextSendTime, now) + duration;
    return duration;
}

std::size_t CommandRateLimit::countSentInLastSecond() const
{
    const Clock::time_point since = Clock::now() - 1s;
    std::size_t sent = 0;
    for (const auto& [time, commands] : m_recentBatches)
        sent += time > since ? commands : 0;
    return sent;
}

} // namespace sluice::redis
