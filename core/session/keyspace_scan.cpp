#include "core/session/keyspace_scan.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QTimer>

namespace sluice::session {

QString runScan(inspect::KeyspaceScanner& scanner, inspect::KeyClassifier& classifier, Micros watchDuration,
                const concurrency::ProgressCallback& progress)
{
    QEventLoop loop;
    QTimer progressTimer;
    progressTimer.callOnTimeout(&loop, [&] { progress(scanner.getCoverage()); });
    progressTimer.start(200);
    inspect::scanUntilStable(scanner, classifier, [&loop] { loop.quit(); });
    loop.exec();
    progressTimer.stop();
    if (!scanner.buildResult().errorMessage.isEmpty())
        return {};
    for (const QDeadlineTimer deadline(watchDuration / millisecond); !deadline.hasExpired();) {
        progress(1 - static_cast<double>(deadline.remainingTime() * millisecond) / static_cast<double>(watchDuration));
        QString refreshError;
        scanner.refreshReadings(0, inspect::ReadPriority::Foreground, [&](const QString& errorMessage) {
            refreshError = errorMessage;
            QTimer::singleShot(100, &loop, &QEventLoop::quit);
        });
        loop.exec();
        if (!refreshError.isEmpty())
            return refreshError;
    }
    return {};
}

} // namespace sluice::session
