#include "core/analysis/retry.h"

#include "core/analysis/multi_node_limiter.h"
#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/split_mix.h"
#include "core/base/text.h"
#include "core/concurrency/cancellation.h"

#include <queue>

namespace sluice::analysis {
namespace {

struct RequestAttempt {
    Micros time = 0;
    traffic::EventIndex event = 0;
    std::int64_t retryCount = 0;

    auto operator<=>(const RequestAttempt&) const = default;
};

/// Depends only on `attempt`, so that a single-key replay matches the replay of the whole trace.
std::uint64_t computeJitterBits(const RequestAttempt& attempt)
{
    return computeSplitMix64(std::uint64_t{attempt.event} * 128 + static_cast<std::uint64_t>(attempt.retryCount));
}

/// The delay before a retry, or `infiniteDuration` if the client does not retry.
Micros computeRetryDelay(const RetryParameters& retry, const RequestAttempt& attempt, const Decision& decision)
{
    if (retry.usesRetryAfter)
        return decision.retryAfter ? toRetryAfterSeconds(*decision.retryAfter) * second : infiniteDuration;
    const Micros delay = attempt.retryCount < 40 && retry.baseDelay <= retry.maxDelay >> attempt.retryCount
        ? retry.baseDelay << attempt.retryCount
        : retry.maxDelay;
    return retry.hasJitter ? 1 + static_cast<Micros>(computeJitterBits(attempt) % static_cast<std::uint64_t>(delay))
                           : delay;
}

} // namespace

RetryParameters::RetryParameters(const Clause& retry)
    : maxTries(retry.getNumber("tries"))
{
    if (retry.schema->name == "at-once") {
        baseDelay = maxDelay = retry.getNumber("gap");
    } else if (retry.schema->name == "backoff") {
        baseDelay = retry.getNumber("base");
        maxDelay = retry.getNumber("cap");
        hasJitter = retry.getNumber("jitter") != 0;
    } else {
        usesRetryAfter = true;
    }
}

const Grammar& getRetryGrammar()
{
    using Kind = Setting::Kind;
    static const Setting tries{"tries", Kind::Count, "Maximum number of retries per request", "3", 1, 100};
    static const std::array<ClauseSchema, 3> schemas{{
        {"at-once",
         "Immediate",
         "Retries as soon as the response arrives",
         "tries=3",
         {{"gap", Kind::Duration, "Round-trip time", "10ms", 1, day}, tries},
         {"immediately"}},
        {"backoff",
         "Backoff",
         "Doubles the delay after each retry",
         "base=100ms",
         {{"base", Kind::Duration, "Initial retry delay", "100ms", 1, day},
          {"cap", Kind::Duration, "Maximum retry delay", "30s", 1, day},
          {"jitter", Kind::Switch, "Wait a random fraction of the delay", "true"},
          tries}},
        {"retry-after", "Retry-After", "Waits for the number of seconds in the Retry-After header", "tries=3", {tries}},
    }};
    static const Grammar grammar{markTranslatable("retry strategy"), {schemas.data(), &schemas[1], &schemas[2]}, 1};
    return grammar;
}

std::optional<Clause> parseRetry(std::string_view line)
{
    return trimWhitespace(line).empty() ? std::nullopt : std::optional(parseClauses(line, getRetryGrammar()).front());
}

Replay replayWithRetries(const traffic::Trace& trace, const Policy& policy,
                         const traffic::Column<traffic::EventIndex>& events, std::int64_t maxRetryCount)
{
    const RetryParameters retry(trace.retry.value_or(Clause()));
    MultiNodeLimiter limiter(trace, policy,
                             events.empty() ? MultiNodeLimiter::KeyScope::All : MultiNodeLimiter::KeyScope::Single);
    std::vector<traffic::EventIndex> attemptEvents;
    std::vector<Micros> times;
    std::vector<Outcome> outcomes;
    std::vector<Micros> delays;
    std::priority_queue<RequestAttempt, std::vector<RequestAttempt>, std::greater<>> pendingRetries;

    std::int64_t retryCount = 0;
    const auto decide = [&](const RequestAttempt attempt) {
        if (times.size() % replayBlockSize == 0)
            concurrency::throwIfCancelled();
        const Decision decision = limiter.decide(attempt.event, attempt.time);
        attemptEvents.push_back(attempt.event);
        times.push_back(attempt.time);
        outcomes.push_back(decision.outcome);
        delays.push_back(decision.delay);
        const Micros retryDelay = decision.outcome == Outcome::Reject && attempt.retryCount < retry.maxTries
            ? computeRetryDelay(retry, attempt, decision)
            : infiniteDuration;
        if (retryDelay > maxSupportedTime - attempt.time)
            return;
        if (++retryCount > maxRetryCount)
            throw InputError(formatMessage("There are more than %1 retries. Lower tries=, or use less traffic.",
                                           formatCount(maxRetryCount)));
        pendingRetries.push({attempt.time + retryDelay, attempt.event, attempt.retryCount + 1});
    };
    const auto decideRetriesUntil = [&](Micros time) {
        while (!pendingRetries.empty() && pendingRetries.top().time <= time) {
            const RequestAttempt attempt = pendingRetries.top();
            pendingRetries.pop();
            decide(attempt);
        }
    };
    for (std::size_t position = 0; position < (events.empty() ? trace.size() : events.size()); ++position) {
        const auto event = static_cast<traffic::EventIndex>(events.empty() ? position : events[position]);
        decideRetriesUntil(trace.times[event]);
        decide({trace.times[event], event, 0});
    }
    decideRetriesUntil(infiniteDuration);
    return {trace,
            {{policy}},
            traffic::Column(std::move(attemptEvents)),
            traffic::Column(std::move(times)),
            traffic::Column(std::move(outcomes)),
            traffic::Column(std::move(delays)),
            {}};
}

} // namespace sluice::analysis
