#pragma once

#include <QTimer>

#include <functional>

namespace sluice::redis_limiter {

/// Defers SIGINT, SIGTERM and SIGHUP while it exists, so that the program can clean up. One instance at a time.
/// A second SIGINT or SIGTERM, over a second after the first signal, terminates the process immediately.
class TerminationWatcher {
public:
    /// `onSignal` runs in this thread's event loop after a signal, repeatedly, so that it also reaches a later loop.
    explicit TerminationWatcher(const std::function<void()>& onSignal);
    ~TerminationWatcher();
    Q_DISABLE_COPY_MOVE(TerminationWatcher)

    [[nodiscard]] static bool hasPendingSignal();
    /// Terminates the process by the deferred signal, if there is one, so that its parent sees the cause.
    static void raisePendingSignal();

private:
    QTimer m_pollTimer;
};

} // namespace sluice::redis_limiter
