#include "core/concurrency/parallel.h"

#include <QThreadPool>

#include <atomic>
#include <latch>
#include <thread>
#include <tuple>
#include <utility>

namespace sluice::concurrency {
namespace {

/// Repeats the pool's own synchronisation, which ThreadSanitizer cannot see inside Qt.
std::atomic<std::size_t> submissionCount;

struct PoolTask : QRunnable {
    std::move_only_function<void()> task;
    std::promise<void> completion;

    void run() override
    {
        std::ignore = submissionCount.load();
        std::exchange(task, nullptr)();
        completion.set_value();
    }
};

} // namespace

void ProgressTracker::addProgress(double amount)
{
    const std::scoped_lock lock(m_mutex);
    m_done += amount;
    m_cancelled = m_cancelled || (m_progress && !m_progress(std::min(1.0, m_done / m_total)));
    if (m_cancelled)
        throw Cancelled();
}

std::size_t getCoreCount()
{
    return std::max(1U, std::thread::hardware_concurrency());
}

std::future<void> runOnPool(std::move_only_function<void()> task)
{
    // Never destroyed: its destructor would wait forever for a thread that could not start for lack of memory.
    static QThreadPool* const pool = [] {
        auto* created = new QThreadPool;
        // Tune's search and comparison can each occupy every core, and must leave threads for the charts and tables.
        created->setMaxThreadCount(2 * static_cast<int>(getCoreCount()) + 16);
        return created;
    }();
    auto* runnable = new PoolTask;
    runnable->task = std::move(task);
    std::future<void> completion = runnable->completion.get_future();
    ++submissionCount;
    pool->start(runnable);
    return completion;
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task)
{
    // Shared, because the caller waits for indexes, not workers: a worker may start after this function has returned.
    struct LoopState {
        std::latch pendingIndexes;
        std::atomic<std::size_t> nextIndex = 0;
        std::atomic<bool> hasFailed = false;
        std::exception_ptr error;

        explicit LoopState(std::ptrdiff_t indexCount)
            : pendingIndexes(indexCount)
        {
        }

        void recordException()
        {
            if (!hasFailed.exchange(true))
                error = std::current_exception();
        }
    };
    const auto state = std::make_shared<LoopState>(static_cast<std::ptrdiff_t>(count));
    const auto runWorker = [state, count, &task, token = getStopToken()] {
        const ScopedStopToken scope(token);
        for (std::size_t index = 0; (index = state->nextIndex++) < count; state->pendingIndexes.count_down()) {
            try {
                if (!state->hasFailed)
                    task(index);
            } catch (...) {
                state->recordException();
            }
        }
    };
    try {
        for (std::size_t worker = 1; worker < std::min(getCoreCount(), count); ++worker)
            runOnPool(runWorker);
    } catch (...) {
        // Workers that have started still refer to `task`, so wait for them before throwing.
        state->recordException();
    }
    runWorker();
    // wait() may acquire inside libstdc++, where ThreadSanitizer cannot see it; try_wait() is inline.
    while (!state->pendingIndexes.try_wait())
        state->pendingIndexes.wait();
    if (state->error)
        std::rethrow_exception(std::exchange(state->error, nullptr));
}

} // namespace sluice::concurrency
