#pragma once

#include "core/limiter/limiter.h"
#include "core/traffic/trace.h"

#include <array>
#include <functional>

namespace sluice::analysis {

struct ReplayCheckpoint;

/// Every replay calls concurrency::throwIfCancelled() once for each block of this many requests.
constexpr std::size_t replayBlockSize = 16'384;

/// A policy, and the position and time in a replay at which it took effect.
struct PolicyRevision {
    Policy policy;
    std::size_t firstPosition = 0;
    Micros startTime = 0;
};

/// The decisions of one policy on some events of a trace, made in process or in Redis. Columns are indexed by position.
struct Replay {
    traffic::Trace trace;
    /// More than one if the policy was changed during the run.
    std::vector<PolicyRevision> revisions;
    /// The event index at each position. Empty if positions equal event indexes.
    traffic::Column<traffic::EventIndex> events;
    traffic::Column<Micros> times;
    traffic::Column<Outcome> outcomes;
    /// Empty if nothing can be delayed.
    traffic::Column<Micros> delays;
    /// For each rule, the level that Redis reported after each request. Empty for an in-process replay.
    std::vector<traffic::Column<Level>> observedLevels;
    /// Summarises the requests before position 0, if a long run has discarded them.
    std::shared_ptr<const ReplayCheckpoint> checkpoint = {};

    [[nodiscard]] std::size_t size() const { return outcomes.size(); }
    [[nodiscard]] std::size_t getEvent(std::size_t position) const
    {
        return events.empty() ? position : events[position];
    }
    [[nodiscard]] const Policy& getPolicy() const { return revisions.back().policy; }
};

/// The key column of `trace` for each rule of `policy`. Throws InputError if one is missing.
std::vector<traffic::KeyColumn> getRuleKeyColumns(const traffic::Trace& trace, const Policy& policy);
/// The `key=` setting of every rule: the key columns that an import must provide.
std::vector<std::string> getRuleKeyFields(std::span<const Policy> policies);
/// Whether the decisions for each primary key are independent of all other keys.
bool areKeysIndependent(const traffic::Trace& trace, const Policy& policy);

/// Delays are most of a replay's memory, and totals do not need them.
enum class DelayStorage : std::uint8_t { Keep, Discard };

Replay replayTrace(const traffic::Trace& trace, const Policy& policy, DelayStorage delays = DelayStorage::Keep);
/// A replay that includes `events`, which are all events of one key. If keys are independent, no others are decided.
Replay replayKey(const traffic::Trace& trace, const Policy& policy, const traffic::Column<traffic::EventIndex>& events);
/// Passes each complete Decision to `onDecision`. Several times slower than replayTrace().
void replayInDetail(const traffic::Trace& trace, const Policy& policy,
                    const std::function<void(std::size_t, const Decision&)>& onDecision);

struct OutcomeCounts {
    std::array<std::int64_t, 5> counts{};

    std::int64_t& operator[](Outcome outcome) { return counts[static_cast<std::size_t>(outcome)]; }
    std::int64_t operator[](Outcome outcome) const { return counts[static_cast<std::size_t>(outcome)]; }
    [[nodiscard]] std::int64_t getPassedCount() const { return (*this)[Outcome::Allow] + (*this)[Outcome::Delay]; }
    [[nodiscard]] std::int64_t getRefusedCount() const { return (*this)[Outcome::Reject] + (*this)[Outcome::Degrade]; }
    [[nodiscard]] std::int64_t getTotalCount() const
    {
        return getPassedCount() + getRefusedCount() + (*this)[Outcome::Error];
    }
};

struct ReplayTotals {
    OutcomeCounts outcomeCounts;
    /// The number of refused requests for each primary key.
    traffic::Column<std::uint32_t> refusedByKey;
    /// The number of keys with at least one refused request.
    std::int64_t limitedKeyCount = 0;
};

/// Both functions include the replay's checkpoint.
ReplayTotals computeTotals(const Replay& replay);
traffic::Column<std::uint32_t> countRequestsByKey(const Replay& replay);
/// For each policy, the totals of a replay after interpolateTimestamps().
std::vector<ReplayTotals> computeInterpolatedTotals(const traffic::Trace& trace, Micros resolution,
                                                    std::span<const Policy> policies);
/// For each primary key, the number of its requests among the first `count` of `events`, or of the trace if `events` is
/// empty.
traffic::Column<std::uint32_t> countRequestsByKey(const traffic::Trace& trace, std::size_t count,
                                                  std::span<const traffic::EventIndex> events = {});

} // namespace sluice::analysis
