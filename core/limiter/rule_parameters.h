#pragma once

#include "core/base/units.h"

#include <optional>
#include <variant>

// The typed settings of a rule: one struct for each kernel in algorithms/. Several algorithms may share a kernel.
namespace sluice {

/// How an algorithm positions its windows in time.
enum class WindowKind : std::uint8_t {
    None,
    Aligned,
    OpenedByRequest,
    /// Opened by a request, and extended by each later counted request.
    Extended,
    Trailing,
};

enum class BucketStyle : std::uint8_t { Tokens, Meter, Queue, ArrivalTime };

/// token-bucket, leaky-bucket and gcra.
struct BucketParameters {
    Rate rate;
    std::int64_t capacity = 0;
    bool refillsInSteps = false;
    Micros maxWait = 0;
    BucketStyle style = BucketStyle::Tokens;
};

/// The arguments of nginx's limit_req.
struct NginxParameters {
    Rate rate;
    std::int64_t burst = 0;
    bool nodelay = false;
    std::int64_t delay = 0;
};

/// The settings that all window algorithms have.
struct WindowParameters {
    std::int64_t limit = 0;
    Micros window = 0;
    bool countsRejected = false;
};

/// fixed-window, first-hit-window and cooldown-window.
struct CounterParameters : WindowParameters {
    WindowKind windowKind = WindowKind::Aligned;
};

/// sliding-log and queue-counter.
struct LogParameters : WindowParameters {
    bool hasClosedEdge = false;

    /// How long an entry counts: a closed edge is one microsecond more than the window.
    [[nodiscard]] Micros getEntryLifetime() const { return window + (hasClosedEdge ? 1 : 0); }
};

/// sliding-slots.
struct SlotsParameters : WindowParameters {
    std::int64_t slotCount = 1;
    /// 0 for no slot limit.
    std::int64_t slotLimit = 0;
};

/// sliding-counter.
struct WeightedParameters : WindowParameters { };

using RuleParameters = std::variant<BucketParameters, NginxParameters, CounterParameters, LogParameters,
                                    SlotsParameters, WeightedParameters>;

/// The rate of a bucket, including nginx's.
inline std::optional<Rate> findRate(const RuleParameters& rule)
{
    if (const auto* nginx = std::get_if<NginxParameters>(&rule))
        return nginx->rate;
    const auto* bucket = std::get_if<BucketParameters>(&rule);
    return bucket != nullptr ? std::optional(bucket->rate) : std::nullopt;
}

/// The window length of a window algorithm.
inline std::optional<Micros> findWindow(const RuleParameters& rule)
{
    return std::visit(
        []<class Parameters>(const Parameters& parameters) -> std::optional<Micros> {
            if constexpr (std::is_base_of_v<WindowParameters, Parameters>)
                return parameters.window;
            else
                return std::nullopt;
        },
        rule);
}

inline bool isBucketRule(const RuleParameters& rule)
{
    return findRate(rule).has_value();
}

inline bool isWindowRule(const RuleParameters& rule)
{
    return findWindow(rule).has_value();
}

/// 0 if the rule has no slot limit.
inline std::int64_t getSlotLimit(const RuleParameters& rule)
{
    const auto* slotted = std::get_if<SlotsParameters>(&rule);
    return slotted != nullptr ? slotted->slotLimit : 0;
}

} // namespace sluice
