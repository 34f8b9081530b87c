#pragma once

#include "core/base/units.h"

#include <optional>

// Compact dates, without separators: 20270104, 20270104123000 or 20270104T123000Z.
namespace sluice::traffic {

/// Rewrites `text` in a form that TimeReader accepts. Returns false if it does not begin with eight digits.
bool expandCompactTime(std::string& text);

/// Returns nullopt unless `text` is a compact date from 1970 to 2112.
std::optional<Micros> parseCompactTime(std::string_view text);

} // namespace sluice::traffic
