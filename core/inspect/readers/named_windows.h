#pragma once

#include "core/analysis/curve.h"
#include "core/inspect/layout/key_match.h"
#include "core/inspect/readers/client_status.h"

// Windows that are encoded in key names as an index, a start time or a date.
namespace sluice::inspect {

struct NamedWindows {
    analysis::TimeRange current;
    /// The two windows as they are written in a key name.
    std::string currentSegment;
    std::string previousSegment;
    /// The start time of the matched key's window.
    Micros matchedKeyStart = 0;
    InferredParameters inferred;
};

/// The window length, if the index or date determines it.
std::optional<Micros> inferWindowFromIndex(std::string_view index, Micros now);
std::optional<Micros> inferWindowFromDate(std::string_view date, Micros now);
/// The window length from the name's <index> or <date>, or 0 if it is unknown.
Micros inferWindowFromName(const KeyMatch& keyMatch, Micros now);

/// Returns nullopt if the name has no valid window, or its length cannot be determined.
std::optional<NamedWindows> resolveWindows(const KeyMatch& keyMatch, std::optional<Micros> expiry,
                                           const LimiterOverrides& overrides, Micros now);

/// The value of `variable` for the window `windowsAgo` before the current one. Supports only <index>.
std::optional<std::string> formatWindowSegment(std::string_view variable, Micros window, Micros now, int windowsAgo);

} // namespace sluice::inspect
