#include "core/inspect/readers/client_status.h"

#include <algorithm>

namespace sluice::inspect {

bool InferredParameters::merge(const InferredParameters& other)
{
    // Each key gives an upper bound on the window and a lower bound on the UTC offset, so keep the tightest bounds.
    const auto rank = [](const ZoneOffset& z) {
        return std::tuple(z.certainty == ZoneOffset::Certainty::Exact, z.offset, z.certainty);
    };
    const bool isShorter = other.window && other.window < window.value_or(infiniteDuration);
    const bool isBetter = other.zone && (!zone || rank(*other.zone) > rank(*zone));
    window = isShorter ? other.window : window;
    zone = isBetter ? other.zone : zone;
    return isShorter || isBetter;
}

double ClientStatus::computeSeverity() const
{
    const auto normalize = [](double value) { return value / (1 + value); };
    const auto amount = static_cast<double>(used.value_or(0));
    const double usageFraction = limit ? amount / static_cast<double>(*limit) : amount / 100;
    if (state != LimitState::Blocked)
        return static_cast<double>(state) + normalize(usageFraction);
    return static_cast<double>(state)
        + (retryAfter
               ? normalize(std::max(usageFraction, 1.0) + normalize(static_cast<double>(*retryAfter) / minute) / 1000)
               : 1);
}

} // namespace sluice::inspect
