#pragma once

#include "core/limiter/decision.h"

#include <span>
#include <utility>

namespace sluice {

/// A key's usage, as an integer in the unit of its algorithm. 0 means that the key has its full quota.
using Level = std::int64_t;

/// The end time of a counter's window that never expires, as when its key has no TTL.
constexpr Micros unboundedWindowEnd = maxExactInteger;

/// At most `maxCost` is admitted for one key in any interval of length `interval`.
struct WorstCase {
    Micros interval = 0;
    std::optional<std::int64_t> maxCost;
};

/// The properties of a rule that do not depend on any key.
struct RuleProperties {
    /// The limit, or the size of the bucket.
    std::int64_t size = 0;
    bool canDelay = false;
    bool countsRejected = false;
    bool ignoresCost = false;
    /// The level decreases continuously, not in steps.
    bool drainsContinuously = false;
    WorstCase worstCase;
    /// A human-readable description of the rule, including its worst case.
    std::string description;
    /// The parameters of the rule's Lua implementation.
    std::vector<std::pair<std::string, std::int64_t>> luaParameters;
};

struct KeyUsage {
    Level level = 0;
    /// The level in requests: a window's count, or a bucket's fill level (its capacity minus its tokens).
    double used = 0;
    std::int64_t remaining = 0;
    Micros resetAfter = 0;
};

/// Requests in columnar form. `costs` is empty if every cost is 1.
struct RequestBatch {
    std::span<const Micros> times;
    std::span<const KeyId> keys;
    std::span<const Cost> costs;
};

/// One rule and the state of each of its keys. A time before a key's stored time is clamped to the stored time. Key ids
/// must be below the count passed to ensureKeyCount(). Not thread-safe.
class KeyedRule {
public:
    virtual ~KeyedRule() = default;

    [[nodiscard]] virtual RuleProperties getProperties() const = 0;
    virtual void ensureKeyCount(std::size_t keyCount) = 0;

    /// The delay with which a request would pass, or nullopt if it would be refused.
    [[nodiscard]] virtual std::optional<Micros> checkRequest(KeyId key, Micros now, Cost cost) const = 0;
    virtual void charge(KeyId key, Micros now, Cost cost) = 0;
    /// The minimum wait until checkRequest() succeeds, or nullopt if it never will.
    [[nodiscard]] virtual std::optional<Micros> getRetryAfter(KeyId key, Micros now, Cost cost) const = 0;
    [[nodiscard]] virtual KeyUsage getUsage(KeyId key, Micros now) const = 0;
    [[nodiscard]] virtual Explanation explain(KeyId key, Micros now, Cost cost) const = 0;

    /// checkRequest() and charge() for a batch. `delays` is filled only if the rule can delay.
    virtual void decideAll(const RequestBatch& requests, Outcome refusalOutcome, std::span<Outcome> outcomes,
                           std::span<Micros> delays) = 0;

    /// The next time after `now` at which the level jumps or changes slope without a request, or `infiniteDuration`.
    [[nodiscard]] virtual Micros getNextBreakpoint(KeyId key, Micros now) const = 0;
    [[nodiscard]] virtual double toUsedAmount(Level level) const = 0;

    /// Moves all key states, unchanged, from `sourceRule`, which must have the same settings.
    virtual void moveStatesFrom(KeyedRule& sourceRule) = 0;
    /// Copies the state of `sourceKey` in `sourceRule` to `key`.
    virtual void copyKeyState(KeyId key, const KeyedRule& sourceRule, KeyId sourceKey) = 0;
    /// Moves all key states from `oldRule`, a rule of the same algorithm, after advancing them to `now` under its
    /// settings.
    virtual void migrateState(KeyedRule& oldRule, Micros now) = 0;
    /// Sets a key's state from the values that the Lua implementation stored. Returns false if they are invalid.
    virtual bool restoreState(KeyId key, std::span<const std::int64_t> stored) = 0;
};

} // namespace sluice
