#pragma once

#include "core/base/units.h"
#include "core/limiter/exact_arithmetic.h"

#include <optional>
#include <string>
#include <vector>

namespace sluice {

enum class Outcome : std::uint8_t {
    Allow,
    Delay,
    Reject,
    Degrade,
    /// Redis returned no decision. The in-process limiter never produces this outcome.
    Error,
};

constexpr bool passed(Outcome outcome)
{
    return outcome <= Outcome::Delay;
}

constexpr bool isRefused(Outcome outcome)
{
    return outcome == Outcome::Reject || outcome == Outcome::Degrade;
}

struct Decision {
    Outcome outcome = Outcome::Allow;
    Micros delay = 0;
    /// The number of requests of cost 1 that would be allowed without delay immediately after this one.
    std::int64_t remaining = 0;
    /// Set when refused, unless the cost can never be admitted.
    std::optional<Micros> retryAfter;
    /// The time until the key returns to its initial state, given no further requests.
    Micros resetAfter = 0;
    /// The index of the first rule that refused the request.
    std::optional<std::size_t> refusedBy;

    bool operator==(const Decision&) const = default;
};

/// The value of HTTP's Retry-After header for a wait.
constexpr std::int64_t toRetryAfterSeconds(Micros wait)
{
    return divideRoundingUp(wait, second);
}

/// A human-readable explanation of a decision.
struct Explanation {
    /// "needs 1 token, has 0.4"
    std::string summary;
    /// Sentences that derive the numbers in `summary`.
    std::string calculation;
};

} // namespace sluice
