#pragma once

#include "core/concurrency/progress.h"

#include <future>
#include <mutex>

namespace sluice::concurrency {

/// Tracks the progress and cancellation of a long task. Thread-safe.
class ProgressTracker {
public:
    ProgressTracker(const ProgressCallback& progress, double total)
        : m_progress(progress)
        , m_total(total)
    {
    }

    /// Adds `amount` to the completed work. Throws Cancelled.
    void addProgress(double amount = 0);

private:
    const ProgressCallback& m_progress;
    double m_total;
    std::mutex m_mutex;
    double m_done = 0;
    bool m_cancelled = false;
};

/// Starts `task`, which must not throw, on the shared thread pool. The future is ready once `task` is destroyed.
std::future<void> runOnPool(std::move_only_function<void()> task);
/// Calls `task` for each index below `count`, on all cores and under the caller's stop token. After an exception,
/// starts no more calls, waits for the running ones and rethrows it.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task);
std::size_t getCoreCount();

} // namespace sluice::concurrency
