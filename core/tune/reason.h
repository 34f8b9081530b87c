#pragma once

#include "core/tune/tuning_targets.h"

namespace sluice::tune {

/// A violated target, or one step in the choice of a recommendation. messages.h formats it.
struct Reason {
    enum class Kind : std::uint8_t {
        // Violations: `value` of `reference` requests or clients exceeds `fraction`.
        TooManyRejected,
        TooManyKeysLimited,
        // Violations: `value` exceeds `reference`. The peak is per `period`.
        DelayTooLong,
        PeakTooHigh,
        // `value` of `reference` candidates meet the targets.
        NoneFeasible,
        Feasible,
        FeasibleWithHeadroom,
        FeasibleWithoutHeadroom,
        SkippedBelowDemand,
        PreferredShortQueue,
        FewestRejections,
        /// One client's maximum throughput is `value` per minute and `reference` per hour.
        Strictest,
        /// `value` of the abusers' total cost, `reference`, is allowed.
        LeastAbuse,
        // The result of a search over `settingName`. For SmallestTestedSize, `value` is the lowest value tested.
        NoSizeFound,
        SmallestSize,
        SmallestTestedSize,
        NoRejectionTarget,
        /// `fraction` of the ordinary clients rounds down to 0.
        KeyTargetBelowOneClient,
        UnboundedDelay,
        ResetsOnlyWhenIdle,
        ExemptClientsExcluded,
    };

    Kind kind;
    double value = 0;
    double reference = 0;
    Fraction fraction = {};
    Micros period = 0;
    std::string settingName = {};
};

} // namespace sluice::tune
