#pragma once

#include "core/workshop/scene.h"

namespace sluice::workshop {

/// Computes a measure named as in docs/workshop.md, such as `A.passed` or `B.peak:1s`, rounded to two decimals. Throws
/// InputError if `name` is unknown.
double computeMeasure(const SceneResult& sceneResult, std::string_view name);

/// "1,001" or "-0.99".
QString formatMeasure(double value);

} // namespace sluice::workshop
