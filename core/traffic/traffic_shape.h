#pragma once

#include "core/notation/clause.h"

#include <functional>
#include <random>

namespace sluice::traffic {

/// 2026-01-01 12:00 UTC.
constexpr Micros generatorStartTime = 1'767'268'800 * second;
constexpr std::uint64_t abuserSelector = ~std::uint64_t{0};

// Floating-point rates are per second, and floating-point times are in seconds.
struct SteadyShape {
    Rate rate;
};
struct PoissonShape {
    double rate;
};
struct BurstsShape {
    std::int64_t size;
    Micros interval, burstDuration;
};
struct RampShape {
    double startRate, endRate;
};
struct WaveShape {
    double lowRate, highRate, period;
};
struct FlashSaleShape {
    double baseRate, peakRate, startTime, halfLife;
};
struct EdgeAttackShape {
    std::int64_t size;
    Micros window;
};
struct UsersShape {
    double userRate, abuserRate;
};

using TrafficShape = std::variant<SteadyShape, PoissonShape, BurstsShape, RampShape, WaveShape, FlashSaleShape,
                                  EdgeAttackShape, UsersShape>;

/// The typed settings of one clause of generated traffic.
struct TrafficParameters {
    TrafficShape shape;
    Micros duration;
    Micros startTime;
    std::string keyName;
    std::uint64_t keyCount;
    std::int64_t cost;
    std::uint64_t seed;
    /// The requests drawn, so that an excessive count is rejected before generating.
    double estimatedCount;
};

/// Receives a request's time offset from `startTime`, and a number that selects its key.
using RequestCallback = std::function<void(Micros, std::uint64_t)>;

std::vector<const ClauseSchema*> listTrafficSchemas();
TrafficParameters toTrafficParameters(const Clause& clause);
void generateRequests(const TrafficParameters& parameters, std::mt19937_64 random, const RequestCallback& addRequest);

} // namespace sluice::traffic
