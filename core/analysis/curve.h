#pragma once

#include "core/base/units.h"

#include <vector>

namespace sluice::analysis {

/// The half-open time interval [from, to).
struct TimeRange {
    Micros from = 0;
    Micros to = 0;

    [[nodiscard]] Micros getDuration() const { return to - from; }
    [[nodiscard]] bool contains(Micros time) const { return time >= from && time < to; }
    bool operator==(const TimeRange&) const = default;
};

/// A piecewise linear function of time, with a step where two points share a time. It is constant before the first
/// point and after the last.
class Curve {
public:
    struct Point {
        Micros time = 0;
        double value = 0;
    };
    struct ValueRange {
        double low = 0;
        double high = 0;
    };

    Curve() = default;
    /// `points` must be sorted by time.
    explicit Curve(std::vector<Point> points);

    [[nodiscard]] bool empty() const { return m_points.empty(); }
    /// The value after any step at `time`.
    [[nodiscard]] double getValueAt(Micros time) const;
    [[nodiscard]] ValueRange getValueRange(TimeRange timeRange) const;

    /// Points that render `timeRange` in `columnCount` pixel columns exactly as all points would, including each
    /// column's minimum and maximum. The cost is linear in the columns and logarithmic in the points.
    [[nodiscard]] std::vector<Point> downsamplePoints(TimeRange timeRange, int columnCount) const;

private:
    [[nodiscard]] std::size_t findLowerBound(Micros time, std::size_t startIndex = 0) const;
    [[nodiscard]] double interpolateValue(std::size_t nextIndex, Micros time) const;
    [[nodiscard]] ValueRange extendValueRange(std::size_t first, std::size_t last, ValueRange range) const;

    std::vector<Point> m_points;
    /// A min/max tree: each tier holds the value range of each group of the tier below.
    std::vector<std::vector<ValueRange>> m_tiers;
};

} // namespace sluice::analysis
