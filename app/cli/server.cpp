#include "app/cli/server.h"

#include "app/cli/commands.h"
#include "core/base/input_error.h"
#include "core/redis_limiter/termination_watcher.h"

#include <csignal>
#include <iostream>

namespace sluice::cli {
namespace {

void printWarnings(const QStringList& warnings)
{
    for (const QString& warning : warnings)
        std::cerr << "sluice-cli: " << warning.toStdString() << '\n';
}

} // namespace

std::unique_ptr<redis::Client> connectToServer(const redis::Endpoint& endpoint, redis::AccessMode access,
                                               int commandsPerSecond)
{
    auto client = std::make_unique<redis::Client>(endpoint, access);
    client->getRateLimit().setPerSecond(commandsPerSecond);
    QEventLoop loop;
    QObject::connect(client.get(), &redis::Client::stateChanged, &loop, &QEventLoop::quit);
    loop.exec();
    if (client->getState() != redis::Client::State::Ready)
        throw ServerError(client->getErrorMessage().toStdString());
    printWarnings(client->getWarnings());
    return client;
}

QString executeRun(redis_limiter::RedisRun& run, QEventLoop& loop, bool removeKeys)
{
    printWarnings(run.getWarnings());
    QString failure;
    bool nameInUse = false;
    QObject::connect(&run, &redis_limiter::RedisRun::failed, &loop, [&](const QString& reason, bool conflict) {
        failure = reason;
        nameInUse = conflict;
        loop.quit();
    });
    // Detect a closed pipe from the stream's state, because SIGPIPE may also come from a closed server socket.
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    // The signal is raised again once the run's keys are dealt with.
    const redis_limiter::TerminationWatcher termination([&loop] { loop.quit(); });
    QTimer pollTimer;
    pollTimer.callOnTimeout(&loop, [&] {
        if (!std::cout)
            loop.quit();
    });
    pollTimer.start(100);
    loop.exec();
    run.disconnect(&loop);

    QEventLoop closeLoop;
    QObject::connect(&run, &redis_limiter::RedisRun::closed, &closeLoop, [&](bool clean) {
        if (!clean && removeKeys)
            std::cerr << "sluice-cli: The run's keys, under sluice:replay-, could not be removed. They expire within "
                         "10 minutes.\n";
        closeLoop.quit();
    });
    run.close(removeKeys);
    closeLoop.exec();
    if (nameInUse)
        throw InputError(failure.toStdString());
    return failure;
}

void reraiseInterruptSignal()
{
    std::cout.flush();
    redis_limiter::TerminationWatcher::raisePendingSignal();
}

} // namespace sluice::cli
