#include "core/redis_limiter/termination_watcher.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <tuple>

namespace sluice::redis_limiter {
namespace {

/// A closing terminal and timeout(1) deliver a signal twice within this interval, which is not a request to abort.
constexpr std::int64_t duplicateIntervalMs = 1000;

std::atomic<int> pendingSignal = 0;
std::atomic<std::int64_t> firstSignalTimeMs = 0;
static_assert(std::atomic<std::int64_t>::is_always_lock_free);

void raiseWithDefaultAction(int number)
{
    std::ignore = std::signal(number, SIG_DFL);
    std::ignore = std::raise(number);
}

void handleSignal(int number)
{
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const std::int64_t nowMs = std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
    if (std::int64_t firstMs = 0; firstSignalTimeMs.compare_exchange_strong(firstMs, nowMs))
        pendingSignal = number;
    else if (number != SIGHUP && nowMs - firstMs > duplicateIntervalMs)
        raiseWithDefaultAction(number);
}

void setSignalHandler(void (*handler)(int))
{
    std::ignore = std::signal(SIGINT, handler);
    std::ignore = std::signal(SIGTERM, handler);
    // Under nohup, SIGHUP stays ignored.
    if (struct sigaction current = {}; sigaction(SIGHUP, nullptr, &current) == 0 && current.sa_handler != SIG_IGN)
        std::ignore = std::signal(SIGHUP, handler);
}

} // namespace

TerminationWatcher::TerminationWatcher(const std::function<void()>& onSignal)
{
    setSignalHandler(handleSignal);
    m_pollTimer.callOnTimeout([onSignal] {
        if (hasPendingSignal())
            onSignal();
    });
    m_pollTimer.start(100);
}

TerminationWatcher::~TerminationWatcher()
{
    // With a signal pending, the handler stays until raisePendingSignal(), to absorb duplicates.
    if (!hasPendingSignal())
        setSignalHandler(SIG_DFL);
}

bool TerminationWatcher::hasPendingSignal()
{
    return pendingSignal != 0;
}

void TerminationWatcher::raisePendingSignal()
{
    if (hasPendingSignal())
        raiseWithDefaultAction(pendingSignal);
}

} // namespace sluice::redis_limiter
