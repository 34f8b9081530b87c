#pragma once

#include "core/analysis/curve.h"
#include "core/limiter/policy.h"
#include "core/traffic/trace.h"

#include <QString>

// Third-party implementations for comparison. Each function returns nullopt if its peer is not installed.
namespace sluice::bench {

/// Returns the path of a file that peers/install created.
std::optional<QString> findPeerFile(const QString& name);

/// How many requests a folly::DynamicTokenBucket for each key rejects, under a token-bucket policy.
std::optional<std::int64_t> countFollyRejections(const traffic::Trace& trace, const Policy& bucket);

/// Returns the mean frame time of a 1400x700 QCustomPlot that shows each of `views` in turn.
std::optional<double> measureQCustomPlotFrameMillis(std::span<const analysis::Curve::Point> points,
                                                    std::span<const analysis::TimeRange> views);

} // namespace sluice::bench
