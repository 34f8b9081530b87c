#pragma once

#include "core/limiter/policy.h"

#include <QFileInfo>

// The sample scenarios that are embedded as resources.
namespace sluice::session {

/// Opened on the first launch.
constexpr const char* defaultSamplePath = ":/samples/shop.sluice";

QFileInfoList listSampleFiles();
/// Returns whether `policies` begins with all the policies of one sample, unmodified.
bool startsWithSamplePolicies(std::span<const Policy> policies);

} // namespace sluice::session
