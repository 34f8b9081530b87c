#pragma once

#include "core/redis_limiter/redis_run.h"

#include <QEventLoop>

namespace sluice::cli {

/// Waits for the connection and prints its warnings. Throws ServerError if it fails.
std::unique_ptr<redis::Client> connectToServer(const redis::Endpoint& endpoint,
                                               redis::AccessMode access = redis::AccessMode::OwnKeys,
                                               int commandsPerSecond = redis::CommandRateLimit::defaultPerSecond);

/// Runs `loop` until the caller quits it, `run` fails or the user interrupts, then closes `run`. Returns the error
/// message, if any. Throws InputError if the run name is in use.
QString executeRun(redis_limiter::RedisRun& run, QEventLoop& loop, bool removeKeys);
/// Raises the signal that interrupted the run, if any, which ends the program.
void reraiseInterruptSignal();

} // namespace sluice::cli
