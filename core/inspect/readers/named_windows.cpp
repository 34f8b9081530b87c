#include "core/inspect/readers/named_windows.h"

#include "core/base/ascii.h"
#include "core/inspect/readers/zone_offset.h"

#include <absl/time/civil_time.h>

#include <cmath>

namespace sluice::inspect {
namespace {

absl::CivilSecond toCivilTime(Micros time)
{
    return absl::CivilSecond() + time / second;
}
Micros toUnixMicros(absl::CivilSecond date)
{
    return (date - absl::CivilSecond()) * second;
}
Micros floorToMultiple(Micros time, Micros step)
{
    return time - time % step;
}

std::optional<Micros> findPolicyWindow(const LimiterOverrides& overrides,
                                       const std::function<bool(Micros)>& isCompatible)
{
    if (!overrides.policy)
        return std::nullopt;
    for (const RuleParameters& rule : overrides.policy->getParameters()) {
        if (const auto window = findWindow(rule); window && isCompatible(*window))
            return window;
    }
    return std::nullopt;
}

std::optional<NamedWindows> resolveByIndex(std::string_view index, Micros now)
{
    const auto window = inferWindowFromIndex(index, now);
    if (!window)
        return std::nullopt;
    const Micros start = floorToMultiple(now, *window);
    return NamedWindows{{start, start + *window},
                        std::to_string(now / *window),
                        std::to_string(now / *window - 1),
                        std::llround(parseFiniteNumber(index).value_or(0)) * *window};
}

/// The longest common window length that is aligned to `start` and consistent with `expiry`.
std::optional<Micros> inferWindowFromStart(Micros start, std::optional<Micros> expiry)
{
    for (const Micros window : {365 * day, 30 * day, 7 * day, day, hour, minute, second}) {
        const Micros lifetime = expiry.value_or(0) - start;
        if (start % window == 0 && lifetime >= window - clockTolerance && lifetime <= 3 * window + 301 * second)
            return window;
    }
    return std::nullopt;
}

std::optional<analysis::TimeRange> getCalendarPeriod(std::string_view period, Micros now)
{
    const auto toRange = [](auto date) { return analysis::TimeRange{toUnixMicros(date), toUnixMicros(date + 1)}; };
    const absl::CivilSecond date = toCivilTime(now);
    if (period == "second" || period == "minute")
        return period == "second" ? toRange(date) : toRange(absl::CivilMinute(date));
    if (period == "hour" || period == "day")
        return period == "hour" ? toRange(absl::CivilHour(date)) : toRange(absl::CivilDay(date));
    if (period == "month" || period == "year")
        return period == "month" ? toRange(absl::CivilMonth(date)) : toRange(absl::CivilYear(date));
    return std::nullopt;
}

std::optional<NamedWindows> resolveByStart(const KeyMatch& keyMatch, std::optional<Micros> expiry,
                                           const LimiterOverrides& overrides, Micros now)
{
    const double number = parseFiniteNumber(keyMatch.getVariable("start").value_or("")).value_or(0);
    const auto unit = static_cast<Micros>(inferTimeUnit(number, now).value_or(0));
    if (unit == 0)
        return std::nullopt;
    NamedWindows windows{.matchedKeyStart = std::llround(number) * unit};
    const Micros start = windows.matchedKeyStart;
    std::optional<analysis::TimeRange> current = getCalendarPeriod(keyMatch.getVariable("period").value_or(""), now);
    if (!current) {
        auto window = findPolicyWindow(overrides, [start](Micros length) { return start % length == 0; });
        if (!window) {
            windows.inferred = overrides.inferred;
            windows.inferred.merge({inferWindowFromStart(start, expiry)});
            window = windows.inferred.window;
        }
        if (!window)
            return std::nullopt;
        // One client may have a longer window than the others. This is detectable if the layout bounds the TTL.
        if (expiry && keyMatch.getLayout().exceedsMaxTtl(*expiry - start, *window))
            window = inferWindowFromStart(start, expiry).value_or(*window);
        current = {floorToMultiple(now, *window), floorToMultiple(now, *window) + *window};
    }
    windows.current = *current;
    windows.currentSegment = std::to_string(current->from / unit);
    windows.previousSegment = std::to_string((current->from - current->getDuration()) / unit);
    return windows;
}

/// Returns the date as a UTC time, and the duration of its last field.
std::optional<std::pair<Micros, Micros>> parseDate(std::string_view text, Micros now)
{
    std::array fields{0, 0, 0, 0, 0, 0};
    std::size_t digits = 0;
    for (const char c : text) {
        if (isDigit(c) && digits < 14) {
            int& field = fields.at(digits < 4 ? 0 : digits / 2 - 1);
            field = field * 10 + (c - '0');
        }
        digits += isDigit(c) ? 1 : 0;
    }
    const absl::CivilSecond date(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]);
    const bool valid =
        std::array{static_cast<int>(date.year()), date.month(), date.day(), date.hour(), date.minute(), date.second()}
        == fields;
    if (!valid || digits < 8 || digits > 14 || digits % 2 != 0 || toUnixMicros(date) > now + 2 * day
        || toUnixMicros(date) < now - 3650 * day)
        return std::nullopt;
    return std::pair(toUnixMicros(date), std::array{day, hour, minute, second}.at(digits / 2 - 4));
}

/// Formats `time` with the same fields and separators as `example`.
std::string formatDate(Micros time, std::string_view example)
{
    std::string digits = absl::FormatCivilTime(toCivilTime(time));
    std::erase_if(digits, [](char c) { return !isDigit(c); });
    std::string text(example);
    std::size_t next = 0;
    for (char& c : text)
        c = isDigit(c) ? digits.at(next++) : c;
    return text;
}

/// A window aligned to the wall clock. A label is the wall-clock time at which a window starts.
struct LocalWindow {
    Micros localStart = 0;
    Micros previousLabel = 0;
    /// When the label next changes, in UTC.
    Micros end = 0;
};

LocalWindow findLocalWindow(const TimeZone& zone, Micros length, Micros now)
{
    const auto getLabelAt = [&](Micros time) { return floorToMultiple(time + zone.getOffsetAt(time), length); };
    const Micros offset = zone.getOffsetAt(now);
    const Micros localStart = floorToMultiple(now + offset, length);
    LocalWindow window{localStart, getLabelAt(localStart - offset - 1), localStart - offset + length};
    if (window.previousLabel == localStart) // the clock was set back within this window
        window.previousLabel -= length;
    if (const Micros offsetAtEnd = zone.getOffsetAt(window.end); offsetAtEnd != offset) {
        const Micros transition = zone.findNextTransition(now);
        window.end = getLabelAt(transition) == localStart ? localStart - offsetAtEnd + length : transition;
    }
    return window;
}

std::optional<NamedWindows> resolveByDate(std::string_view text, std::optional<Micros> expiry,
                                          const LimiterOverrides& overrides, Micros now)
{
    const auto date = parseDate(text, now);
    if (!date)
        return std::nullopt;
    const Micros localStart = date->first;
    const Micros window = findPolicyWindow(overrides, [&](Micros length) {
                              return length % date->second == 0 && day % length == 0 && localStart % length == 0;
                          }).value_or(date->second);
    InferredParameters inferred = overrides.inferred;
    inferred.merge({.zone = inferZoneOffset(localStart, window, expiry, now)});
    const TimeZone inferredZone(inferred.zone.value_or(ZoneOffset()).offset);
    const TimeZone& zone = overrides.zoneOffset ? *overrides.zoneOffset : inferredZone;
    if (overrides.zoneOffset)
        inferred.zone = {zone.getOffsetAt(now), ZoneOffset::Certainty::Exact};
    const LocalWindow local = findLocalWindow(zone, window, now);
    // The span keeps the nominal length, which is the policy's window, even on a day of 23 or 25 hours.
    return NamedWindows{{local.end - window, local.end},
                        formatDate(local.localStart, text),
                        formatDate(local.previousLabel, text),
                        zone.convertToUtc(localStart, now),
                        inferred};
}

} // namespace

std::optional<Micros> inferWindowFromIndex(std::string_view index, Micros now)
{
    const double number = parseFiniteNumber(index).value_or(0);
    if (number < 50)
        return std::nullopt;
    // Prefer the roundest length that makes the key recent. Otherwise accept a divisor of one day that makes it old.
    for (const bool allowOldKey : {false, true}) {
        for (const Micros step : {day, hour, minute, second, 100 * millisecond, millisecond}) {
            const Micros window = std::llround(static_cast<double>(now) / number / static_cast<double>(step)) * step;
            const double age = static_cast<double>(now) - number * static_cast<double>(window);
            const auto maxAge = static_cast<double>(allowOldKey ? 365 * day : std::max(2 * day, 4 * window));
            if (window > 0 && (step >= second || window < 10 * second) && (step > millisecond || window < second)
                && (!allowOldKey || day % window == 0) && age > -static_cast<double>(std::max(day, window))
                && age < maxAge)
                return window;
        }
    }
    return std::nullopt;
}

std::optional<Micros> inferWindowFromDate(std::string_view date, Micros now)
{
    const auto parsed = parseDate(date, now);
    return parsed ? std::optional(parsed->second) : std::nullopt;
}

Micros inferWindowFromName(const KeyMatch& keyMatch, Micros now)
{
    if (!keyMatch.getWindowSegment())
        return 0;
    if (const auto index = keyMatch.getVariable("index"))
        return inferWindowFromIndex(*index, now).value_or(0);
    const auto date = keyMatch.getVariable("date");
    return date ? inferWindowFromDate(*date, now).value_or(0) : 0;
}

std::optional<NamedWindows> resolveWindows(const KeyMatch& keyMatch, std::optional<Micros> expiry,
                                           const LimiterOverrides& overrides, Micros now)
{
    if (const auto index = keyMatch.getVariable("index"))
        return resolveByIndex(*index, now);
    if (const auto date = keyMatch.getVariable("date"))
        return resolveByDate(*date, expiry, overrides, now);
    return resolveByStart(keyMatch, expiry, overrides, now);
}

std::optional<std::string> formatWindowSegment(std::string_view variable, Micros window, Micros now, int windowsAgo)
{
    return variable == "index" ? std::optional(std::to_string(now / window - windowsAgo)) : std::nullopt;
}

} // namespace sluice::inspect
