#pragma once

#include "core/concurrency/progress.h"

#include <QObject>

#include <future>

namespace sluice::concurrency {

/// Runs one task at a time on the shared thread pool. A new task replaces any pending one.
class LatestTaskRunner : public QObject {
    Q_OBJECT
public:
    /// Runs on the worker and returns a callback for the GUI thread. It must not access widgets or models.
    using Task = std::function<std::function<void()>(const ProgressCallback&)>;

    using QObject::QObject;
    ~LatestTaskRunner() override;

    /// A task that is already running still delivers its result, so that charts update during a slider drag.
    void run(Task task);
    /// Drops the pending task, asks the running task to stop, and discards all undelivered results.
    void cancel();
    void cancelAndWait();
    /// Delivers a partial result: calls `callback` on the GUI thread, unless the task is cancelled first. Only the
    /// running task and its parallelFor() workers may call this.
    void publish(std::function<void()> callback);
    [[nodiscard]] bool isBusy() const { return m_running; }

signals:
    void progressChanged(double fraction);
    /// The task threw an exception. `message` is user-facing.
    void failed(const QString& message);
    /// isBusy() has become false.
    void finished();

private:
    void startNext();

    Task m_pendingTask;
    bool m_running = false;
    std::stop_source m_stopSource;
    std::future<void> m_completion;
};

} // namespace sluice::concurrency
