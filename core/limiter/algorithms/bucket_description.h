#pragma once

#include "core/base/text.h"
#include "core/limiter/keyed_rule.h"

// Description text shared by the bucket algorithms.
namespace sluice {

/// The shortest of a second, minute, hour, day and 30 days in which a bucket's sustained rate exceeds its burst.
inline Micros chooseDescriptionInterval(std::int64_t size, double tokenInterval)
{
    for (const Micros interval : {second, minute, hour, day}) {
        if (static_cast<double>(interval) > static_cast<double>(size + 1) * tokenInterval)
            return interval;
    }
    return 30 * day;
}

/// "Burst of 20, then one every 100 ms, up to 619 in the first minute. No minute exceeds that."
inline std::string describeBucket(std::int64_t burst, double tokenInterval, const WorstCase& worstCase)
{
    const std::string rateText =
        formatMessage("Burst of %1, then one every %2", formatCount(burst), formatDisplayDuration(tokenInterval));
    if (!worstCase.maxCost)
        return rateText + ".";
    return formatMessage("%1, up to %2 in the first %3. No %3 exceeds that.", rateText, formatCount(*worstCase.maxCost),
                         formatPeriod(worstCase.interval));
}

} // namespace sluice
