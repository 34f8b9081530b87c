#include "core/concurrency/latest_task_runner.h"

#include "core/base/exception_format.h"
#include "core/concurrency/parallel.h"

#include <utility>

namespace sluice::concurrency {

LatestTaskRunner::~LatestTaskRunner()
{
    cancelAndWait();
}

void LatestTaskRunner::cancelAndWait()
{
    cancel();
    if (m_completion.valid())
        m_completion.wait();
}

void LatestTaskRunner::run(Task task)
{
    m_pendingTask = std::move(task);
    if (!m_running)
        startNext();
}

void LatestTaskRunner::cancel()
{
    m_pendingTask = nullptr;
    std::exchange(m_stopSource, std::stop_source()).request_stop();
}

void LatestTaskRunner::publish(std::function<void()> callback)
{
    QMetaObject::invokeMethod(this, [token = getStopToken(), callback = std::move(callback)] {
        if (!token.stop_requested())
            callback();
    });
}

void LatestTaskRunner::startNext()
{
    m_running = m_pendingTask != nullptr;
    if (!m_running) {
        emit finished();
        return;
    }
    m_completion =
        runOnPool([this, task = std::exchange(m_pendingTask, nullptr), token = m_stopSource.get_token()] mutable {
            const ScopedStopToken scope(token);
            int percent = 0;
            try {
                publish(std::exchange(task, nullptr)([&](double fraction) {
                    if (const auto newPercent = static_cast<int>(fraction * 100);
                        std::exchange(percent, newPercent) != newPercent)
                        publish([this, fraction] { emit progressChanged(fraction); });
                    return !token.stop_requested();
                }));
            } catch (const std::exception& error) {
                publish([this, message = QString::fromStdString(formatException(error))] { emit failed(message); });
            }
            QMetaObject::invokeMethod(this, &LatestTaskRunner::startNext);
        });
}

} // namespace sluice::concurrency
