#pragma once

#include "core/analysis/replay.h"

namespace sluice::analysis {

/// The typed settings of a retry strategy. A constant delay is a backoff whose base is its maximum.
struct RetryParameters {
    /// Takes a clause of getRetryGrammar().
    explicit RetryParameters(const Clause& retry);

    /// The maximum number of retries per request.
    std::int64_t maxTries;
    /// The delay comes from the Retry-After header, and the members below are unused.
    bool usesRetryAfter = false;
    Micros baseDelay = 0;
    Micros maxDelay = 0;
    bool hasJitter = false;
};

/// The retry strategy of rejected clients: `backoff base=100ms tries=5`.
const Grammar& getRetryGrammar();
/// Returns nullopt for an empty line. Throws InputError.
std::optional<Clause> parseRetry(std::string_view line);

/// Replays `events`, or the whole trace if it is empty, retrying rejected requests. Each attempt has its own position.
/// Degraded requests were served, so they are not retried. Throws InputError if there are more than `maxRetryCount`
/// retries.
Replay replayWithRetries(const traffic::Trace& trace, const Policy& policy,
                         const traffic::Column<traffic::EventIndex>& events, std::int64_t maxRetryCount = 50'000'000);

} // namespace sluice::analysis
