#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace sluice {

/// A duration, or a time counted from the Unix epoch.
using Micros = std::int64_t;
using Cost = std::int64_t;
/// A key, numbered from 0 in order of first appearance.
using KeyId = std::uint32_t;
/// The `key=` that puts all requests under one key.
constexpr std::string_view globalKey = "global";

constexpr Micros millisecond = 1'000;
constexpr Micros second = 1'000 * millisecond;
constexpr Micros minute = 60 * second;
constexpr Micros hour = 60 * minute;
constexpr Micros day = 24 * hour;
/// An unbounded duration, or a time that is never reached.
constexpr Micros infiniteDuration = std::numeric_limits<Micros>::max();

// Integers in Redis's Lua are exact up to 2^53. These bounds keep any time plus any duration below that.
constexpr Micros maxSupportedTime = Micros{1} << 52; // in the year 2112
constexpr Micros maxSupportedDuration = 36'500 * day;
constexpr std::int64_t maxSupportedCount = 1'000'000'000'000'000;

/// `count / 10^decimals` per `period`. Kept unreduced, so 600/m is still printed as 600/m.
struct Rate {
    std::int64_t count = 0;
    Micros period = 0;
    int decimals = 0;

    [[nodiscard]] double getPerSecond() const;
    bool operator==(const Rate&) const = default;
};

/// The same rate as an irreducible fraction. Throws InputError if its period is then too long to represent.
Rate reduceRate(const Rate& rate);

// Parsers for user input. They throw InputError if `text` is invalid.
std::int64_t parseCount(std::string_view text);
Micros parseDuration(std::string_view text);
Rate parseRate(std::string_view text);
bool isDurationUnit(std::string_view word);

// The canonical notation, which parses back to the same value.
std::string formatDuration(Micros duration);
std::string formatRate(const Rate& rate, std::string_view countSuffix = {});

// Display formats, for messages and labels.
/// "1,000"
std::string formatCount(std::int64_t count);
/// "0.4". Adds decimals until a non-integer no longer rounds to an integer.
std::string formatAmount(double amount);
/// "59.9 s" or "2 min 38 s", to about three significant digits.
std::string formatDisplayDuration(double micros);
inline std::string formatDisplayDuration(Micros duration)
{
    return formatDisplayDuration(static_cast<double>(duration));
}
/// "minute" or "5 s", to follow "any" or "per".
std::string formatPeriod(Micros period);
/// "12:00:59.200" in UTC. Includes microseconds only if they are nonzero.
std::string formatUtcTime(Micros time);
/// "2026-01-31" in UTC.
std::string formatUtcDate(Micros time);

} // namespace sluice
