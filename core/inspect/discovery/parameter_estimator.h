#pragma once

#include "core/inspect/layout/key_layout.h"
#include "core/inspect/readers/client_status.h"

namespace sluice::inspect {

/// Parameters estimated from observed values. They are shown to the user and never applied automatically.
struct ParameterEstimate {
    std::optional<std::int64_t> limit;
    std::optional<Micros> window;
    std::optional<Rate> rate;
    std::string reasons;
};

/// Estimates the parameters of a limiter whose policy is unknown.
class ParameterEstimator {
public:
    void addReading(const KeyLayout& layout, const ClientStatus& status, std::uint64_t client, Micros now);
    /// `before` and `after` are consecutive readings of one client.
    void compareReadings(const KeyLayout& layout, const ClientStatus& before, const ClientStatus& after, Micros now);

    [[nodiscard]] ParameterEstimate computeEstimate(const KeyLayout& layout) const;

private:
    void estimateWindow(const KeyLayout& layout, ParameterEstimate& estimate) const;
    void estimateBucket(const KeyLayout& layout, ParameterEstimate& estimate) const;

    /// The maximum TTL of a counter, or the maximum lead of an arrival time over the clock.
    Micros m_maxTimeAhead = 0;
    double m_maxLevel = 0;
    std::uint64_t m_clientAtMaxLevel = 0;
    bool m_severalAtMaxLevel = false;
    /// The smallest increment of an arrival time that was already ahead of the clock.
    Micros m_minArrivalStep = infiniteDuration;
    double m_maxRefillRate = 0;
};

} // namespace sluice::inspect
