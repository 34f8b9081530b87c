#pragma once

#include "core/analysis/timeline.h"
#include "core/workshop/recipes.h"

namespace sluice::workshop {

/// Runs the requests of `key` through a tutorial recipe, one at a time. The level is the value that the recipe stores,
/// and every request costs 1. Throws InputError.
analysis::Timeline buildRecipeTimeline(const Recipe& recipe, const Policy& policy, const traffic::Trace& trace,
                                       KeyId key);

} // namespace sluice::workshop
