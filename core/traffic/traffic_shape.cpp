#include "core/traffic/traffic_shape.h"

#include <cmath>
#include <numbers>

namespace sluice::traffic {
namespace {

using Kind = Setting::Kind;
using Random = std::mt19937_64;
using Emit = TrafficShape::Emit;

double getSeconds(const Clause& clause, std::string_view setting)
{
    return static_cast<double>(clause.getNumber(setting)) / second;
}

double getRatePerSecond(const Clause& clause, std::string_view setting)
{
    return clause.getRate(setting).getPerSecond();
}

/// From 0 up to 1. The standard's distributions differ between libraries; its engines do not.
double drawUniform(Random& random)
{
    return std::ldexp(static_cast<double>(random() >> 11U), -53);
}

double getMaxRate(const Clause& clause)
{
    double maxRate = 0;
    for (const SettingValue& value : clause.values)
        maxRate = std::max(maxRate, std::holds_alternative<Rate>(value) ? std::get<Rate>(value).getPerSecond() : 0);
    return maxRate;
}

double estimateCountFromRate(const Clause& clause)
{
    return getMaxRate(clause) * getSeconds(clause, "for");
}

double estimateUsersCount(const Clause& clause)
{
    return (getRatePerSecond(clause, "rate") + getRatePerSecond(clause, "abuser")) * getSeconds(clause, "for");
}

double estimateBurstsCount(const Clause& clause)
{
    const double burstCount = clause.hasSetting("every")
        ? std::ceil(getSeconds(clause, "for") / getSeconds(clause, "every"))
        : getSeconds(clause, "for") / getSeconds(clause, "window") + 2;
    return burstCount * static_cast<double>(clause.getNumber("size"));
}

/// Independent arrivals at `rate` a second. `arrive` takes each one's time in seconds.
template <class Callback> void generateArrivals(const Clause& clause, Random& random, double rate, Callback onArrival)
{
    const double length = getSeconds(clause, "for");
    const auto drawInterval = [&] { return -std::log1p(-drawUniform(random)) / rate; };
    double time = drawInterval();
    while (time < length) {
        onArrival(time);
        time += drawInterval();
    }
}

/// Arrivals at a changing rate, by drawing them at the highest and keeping a share.
template <class RateFunction>
void generateVaryingRate(const Clause& clause, Random& random, const Emit& addRequest, RateFunction getRateAt)
{
    const double maxRate = getMaxRate(clause);
    generateArrivals(clause, random, maxRate, [&](double time) {
        if (drawUniform(random) * maxRate < getRateAt(time))
            addRequest(static_cast<Micros>(time * second), random() >> 1U);
    });
}

void generateSteady(const Clause& clause, Random&, const Emit& addRequest)
{
    const Rate rate = reduceRate(clause.getRate("rate"));
    const Micros length = clause.getNumber("for");
    // The remainder is carried, so the rate never drifts.
    std::int64_t remainder = 0;
    std::uint64_t sent = 0;
    for (Micros offset = 0; offset < length; remainder %= rate.count) {
        addRequest(offset + (remainder > 0 ? 1 : 0), sent++);
        remainder += rate.period;
        offset += remainder / rate.count;
    }
}

void generatePoisson(const Clause& clause, Random& random, const Emit& addRequest)
{
    generateArrivals(clause, random, getRatePerSecond(clause, "rate"),
                     [&](double time) { addRequest(static_cast<Micros>(time * second), random() >> 1U); });
}

void emitBurst(const Emit& addRequest, Micros start, Micros length, std::int64_t size, std::uint64_t keySelector)
{
    for (std::int64_t i = 0; i < size; ++i)
        addRequest(
            start
                + static_cast<Micros>(static_cast<double>(i) * static_cast<double>(length) / static_cast<double>(size)),
            keySelector);
}

void generateBursts(const Clause& clause, Random& random, const Emit& addRequest)
{
    const Micros interval = clause.getNumber("every");
    const Micros burstDuration = clause.getNumber("over");
    const std::int64_t size = clause.getNumber("size");
    for (Micros start = 0, length = clause.getNumber("for"); start < length; start += interval)
        emitBurst(addRequest, start, burstDuration, size, random() >> 1U);
}

void generateRamp(const Clause& clause, Random& random, const Emit& addRequest)
{
    generateVaryingRate(
        clause, random, addRequest,
        [from = getRatePerSecond(clause, "from"), to = getRatePerSecond(clause, "to"),
         length = getSeconds(clause, "for")](double time) { return std::lerp(from, to, time / length); });
}

void generateWave(const Clause& clause, Random& random, const Emit& addRequest)
{
    generateVaryingRate(clause, random, addRequest,
                        [low = getRatePerSecond(clause, "low"), high = getRatePerSecond(clause, "high"),
                         period = getSeconds(clause, "period")](double time) {
                            return std::lerp(low, high, (1 - std::cos(2 * std::numbers::pi * time / period)) / 2);
                        });
}

void generateFlashSale(const Clause& clause, Random& random, const Emit& addRequest)
{
    generateVaryingRate(clause, random, addRequest,
                        [baseRate = getRatePerSecond(clause, "rate"), peak = getRatePerSecond(clause, "peak"),
                         startTime = getSeconds(clause, "at"), halfLife = getSeconds(clause, "fade")](double time) {
                            return time < startTime
                                ? baseRate
                                : std::lerp(baseRate, peak, std::exp2((startTime - time) / halfLife));
                        });
}

void generateEdgeAttack(const Clause& clause, Random& random, const Emit& addRequest)
{
    // Every other edge, so that the attacker has a fresh window on both sides.
    const Micros window = clause.getNumber("window");
    const Micros margin = std::max<Micros>(1, std::min(window / 20, second));
    const std::int64_t size = clause.getNumber("size");
    const Micros start = generatorStartTime + clause.getNumber("after");
    for (Micros boundary = window - (start + margin - 1) % window + margin - 1, length = clause.getNumber("for");
         boundary <= length; boundary += 2 * window)
        emitBurst(addRequest, boundary - margin, 2 * margin, 2 * size, random() >> 1U);
}

void generateUsers(const Clause& clause, Random& random, const Emit& addRequest)
{
    // The share of the user of rank r is about 1/r, as in real logs.
    const double logKeys = std::log(static_cast<double>(clause.getNumber("keys")) + 1);
    generateArrivals(clause, random, getRatePerSecond(clause, "rate"), [&](double time) {
        addRequest(static_cast<Micros>(time * second),
                   static_cast<std::uint64_t>(std::exp(drawUniform(random) * logKeys)) - 1);
    });
    generateArrivals(clause, random, getRatePerSecond(clause, "abuser"),
                     [&](double time) { addRequest(static_cast<Micros>(time * second), abuserSelector); });
}

Setting makeRateSetting(std::string name, std::string help)
{
    return {std::move(name), Kind::Rate, std::move(help)};
}

Setting makeDurationSetting(std::string name, std::string help, std::optional<std::string> defaultValue = {},
                            Micros minValue = 1)
{
    return {std::move(name), Kind::Duration, std::move(help), std::move(defaultValue), minValue, 3660 * day};
}

std::vector<Setting> addCommonSettings(std::vector<Setting> settings, const std::string& length = "1m",
                                       const std::string& keys = "1")
{
    settings.insert(settings.end(),
                    {
                        makeDurationSetting("for", "How long it goes on", length),
                        makeDurationSetting("after", "How long after the start it begins", "0s", 0),
                        {"key", Kind::Name, "The key's name, or the start of each key's name", "user"},
                        {"keys", Kind::Count, "How many keys share the requests", keys, 1, 10'000'000},
                        {"cost", Kind::Count, "The cost of each request", "1"},
                        {"seed", Kind::Count, "Another seed gives other random choices", "1"},
                    });
    return settings;
}

} // namespace

std::span<const TrafficShape> getTrafficShapes()
{
    static const std::vector<TrafficShape> trafficShapes{
        {{"steady", "Steady", "Evenly spaced requests", "rate=10/s",
          addCommonSettings({makeRateSetting("rate", "Requests from all its keys together")})},
         estimateCountFromRate,
         generateSteady},
        {{"random",
          "Random",
          "Independent arrivals (Poisson)",
          "rate=10/s",
          addCommonSettings({makeRateSetting("rate", "The average, from all its keys together")}),
          {"poisson"}},
         estimateCountFromRate,
         generatePoisson},
        {{"bursts",
          "Bursts",
          "Many requests at once, then quiet",
          "size=30 every=5s",
          addCommonSettings({{"size", Kind::Count, "Requests in each burst", {}, 1},
                             makeDurationSetting("every", "From one burst to the next"),
                             makeDurationSetting("over", "How long each burst takes", "0s", 0)}),
          {"bursty", "burst"}},
         estimateBurstsCount,
         generateBursts},
        {{"ramp", "Ramp", "Random arrivals at a rate that rises or falls evenly", "from=1/s to=20/s",
          addCommonSettings(
              {makeRateSetting("from", "The rate at the start"), makeRateSetting("to", "The rate at the end")})},
         estimateCountFromRate,
         generateRamp},
        {{"wave",
          "Daily wave",
          "Random arrivals that swell and ebb",
          "low=1/m high=1/s",
          addCommonSettings({makeRateSetting("low", "The rate at the start of each period"),
                             makeRateSetting("high", "The rate halfway through"),
                             makeDurationSetting("period", "From one low to the next", "1d")},
                            "1d"),
          {"daily-wave", "daily"}},
         estimateCountFromRate,
         generateWave},
        {{"flash-sale", "Flash sale", "A sudden rush that fades", "rate=2/s peak=50/s",
          addCommonSettings({makeRateSetting("rate", "The usual rate"),
                             makeRateSetting("peak", "The rate as the sale opens"),
                             makeDurationSetting("at", "When it opens", "10s", 0),
                             makeDurationSetting("fade", "The time in which the rush halves", "5s")})},
         estimateCountFromRate,
         generateFlashSale},
        {{"edge-attack", "Edge attack", "A burst on each side of a fixed window's edge", "size=25 window=5s",
          addCommonSettings({{"size", Kind::Count, "Requests on each side of the edge", {}, 1},
                             makeDurationSetting("window", "The window under attack")})},
         estimateBurstsCount,
         generateEdgeAttack},
        {{"users", "Users and an abuser", "Many users, a few of them busy, and one abuser", "rate=20/s abuser=15/s",
          addCommonSettings({makeRateSetting("rate", "From all ordinary users together"),
                             makeRateSetting("abuser", "From the key named abuser")},
                            "1m", "1000")},
         estimateUsersCount,
         generateUsers},
    };
    return trafficShapes;
}

} // namespace sluice::traffic
