#include "core/base/units.h"

#include "core/base/ascii.h"
#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <numeric>
#include <optional>

namespace sluice {
namespace {

struct DurationUnit {
    Micros length;
    std::string_view symbol;
    std::string_view displaySymbol;
    std::string_view name;
    std::array<std::string_view, 3> aliases;
};

constexpr std::array<DurationUnit, 6> durationUnits{{
    {day, "d", "d", markTranslatable("day"), {}},
    {hour, "h", "h", markTranslatable("hour"), {"hr"}},
    {minute, "m", "min", markTranslatable("minute"), {}},
    {second, "s", "s", markTranslatable("second"), {"sec"}},
    {millisecond, "ms", "ms", markTranslatable("millisecond"), {"msec", "milli"}},
    {1, "us", "µs", markTranslatable("microsecond"), {"usec", "micro", "μs"}},
}};

std::optional<Micros> findUnitLength(std::string_view word)
{
    if (word.size() > 2 && word.ends_with('s') && word != "µs" && word != "μs")
        word.remove_suffix(1);
    if (word == "w" || word == "week")
        return 7 * day;
    for (const DurationUnit& unit : durationUnits) {
        const bool matches = word == unit.symbol || word == unit.displaySymbol || word == unit.name
            || std::ranges::contains(unit.aliases, word);
        if (matches && !word.empty())
            return unit.length;
    }
    return std::nullopt;
}

std::int64_t computePowerOfTen(int exponent)
{
    std::int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

struct DecimalNumber {
    std::int64_t digits = 0;
    int decimals = 0;
};

/// Consumes "12", "0.25", "1,000" or "1_000" from the front of `text`.
std::optional<DecimalNumber> consumeDecimal(std::string_view& text)
{
    DecimalNumber number;
    bool hasDecimalPoint = false;
    std::size_t end = 0;
    for (; end < text.size(); ++end) {
        const char c = text[end];
        // A separator requires exactly three digits after it, so that "0,5" is an error and is not parsed as 5.
        const auto group = text.substr(end + 1, 4);
        const bool isGroupSeparator = (c == ',' || c == '_') && !hasDecimalPoint && number.digits > 0
            && std::ranges::find_if_not(group, isDigit) - group.begin() == 3;
        if (isDigit(c)) {
            if (number.digits > maxSupportedCount * 100 || number.decimals >= 15)
                throw InputError(formatMessage("%1 has too many digits.", quoteText(text)));
            number.digits = number.digits * 10 + (c - '0');
            number.decimals += hasDecimalPoint ? 1 : 0;
        } else if (c == '.' && !hasDecimalPoint) {
            hasDecimalPoint = true;
        } else if (!isGroupSeparator) {
            break;
        }
    }
    if (std::ranges::none_of(text.substr(0, end), isDigit))
        return std::nullopt;
    for (; number.decimals > 0 && number.digits % 10 == 0; --number.decimals)
        number.digits /= 10;
    text.remove_prefix(end);
    return number;
}

/// A decimal that may end in "k" or an exponent such as "e6".
std::optional<DecimalNumber> consumeQuantity(std::string_view& text)
{
    auto number = consumeDecimal(text);
    int exponent = 0;
    if (number && text.starts_with('k')) {
        exponent = 3;
        text.remove_prefix(1);
    } else if (number && text.size() > 1 && text[0] == 'e' && isDigit(text[1])) {
        const auto result =
            std::from_chars(text.data() + 1, text.data() + std::min<std::size_t>(text.size(), 3), exponent);
        text.remove_prefix(static_cast<std::size_t>(result.ptr - text.data()));
    }
    for (; number && exponent > 0; --exponent) {
        if (number->decimals > 0)
            --number->decimals;
        else
            number->digits = std::min(number->digits, maxSupportedCount + 1) * 10;
    }
    return number;
}

std::string normalizeInput(std::string_view text)
{
    std::string normalized = toLowerCase(text);
    std::erase(normalized, ' ');
    return normalized;
}

std::string padWithZeros(std::int64_t number, std::size_t width)
{
    const std::string digits = std::to_string(number);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
}

std::string formatFixedPoint(double value, int decimals)
{
    const std::int64_t scale = computePowerOfTen(decimals);
    const std::int64_t scaled = std::llround(std::abs(value) * static_cast<double>(scale));
    std::string fraction = padWithZeros(scaled % scale, static_cast<std::size_t>(decimals));
    fraction.erase(fraction.find_last_not_of('0') + 1);
    return (value < 0 && scaled > 0 ? "-" : "") + formatCount(scaled / scale) + (fraction.empty() ? "" : ".")
        + fraction;
}

} // namespace

double Rate::getPerSecond() const
{
    return static_cast<double>(count) / static_cast<double>(computePowerOfTen(decimals)) * second
        / static_cast<double>(period);
}

Rate reduceRate(const Rate& rate)
{
    const std::int64_t periodGcd = std::gcd(rate.count, rate.period);
    const std::int64_t scaleGcd = std::gcd(rate.count / periodGcd, computePowerOfTen(rate.decimals));
    const std::int64_t scale = computePowerOfTen(rate.decimals) / scaleGcd;
    if (rate.period / periodGcd > maxSupportedDuration / scale)
        throw InputError(
            formatMessage("The rate %1 cannot be represented exactly. Use fewer decimals.", formatRate(rate)));
    return {rate.count / periodGcd / scaleGcd, rate.period / periodGcd * scale};
}

std::int64_t parseCount(std::string_view text)
{
    const std::string normalized = normalizeInput(text);
    std::string_view rest = normalized;
    const auto number = consumeQuantity(rest);
    if (!number || !rest.empty() || number->decimals > 0)
        throw InputError(formatMessage("%1 is not a non-negative integer, such as 20.", quoteText(text)));
    return number->digits;
}

bool isDurationUnit(std::string_view word)
{
    return findUnitLength(toLowerCase(word)).has_value();
}

Micros parseDuration(std::string_view text)
{
    const std::string normalized = normalizeInput(text);
    std::string_view rest = normalized;
    Micros total = 0;
    if (rest == "0")
        return 0;
    do {
        const auto number = consumeDecimal(rest);
        const std::string_view word = rest.substr(0, rest.find_first_of("0123456789"));
        const auto unit = findUnitLength(word);
        if (number && rest.empty())
            throw InputError(
                formatMessage("%1 needs a unit. Did you mean %2?", quoteText(text), quoteText(normalized + "s")));
        if (!number || !unit)
            throw InputError(
                formatMessage("%1 is not a duration. Write a number and us, ms, s, m, h or d.", quoteText(text)));
        const std::int64_t unitGcd = std::gcd(*unit, computePowerOfTen(number->decimals));
        const std::int64_t divisor = computePowerOfTen(number->decimals) / unitGcd;
        if (number->digits % divisor != 0)
            throw InputError(formatMessage("%1 is not a whole number of microseconds.", quoteText(text)));
        if (number->digits / divisor > (maxSupportedDuration - total) / (*unit / unitGcd))
            throw InputError(formatMessage("%1 exceeds the maximum duration, 36500d.", quoteText(text)));
        total += number->digits / divisor * (*unit / unitGcd);
        rest.remove_prefix(word.size());
    } while (!rest.empty());
    return total;
}

Rate parseRate(std::string_view text)
{
    const std::string normalized = normalizeInput(text);
    std::string_view rest = normalized;
    const auto consumeAny = [&rest](std::initializer_list<std::string_view> words) {
        const auto* word = std::ranges::find_if(words, [&](auto w) { return rest.starts_with(w); });
        rest.remove_prefix(word == words.end() ? 0 : word->size());
        return word != words.end();
    };
    const auto number = consumeQuantity(rest);
    if (number && rest.empty())
        throw InputError(
            formatMessage("%1 needs a period. Did you mean %2?", quoteText(text), quoteText(normalized + "/s")));
    consumeAny({"requests", "req", "tokens", "r"});
    if (!number || !consumeAny({"/", "per", "every", "p"}) || rest.empty())
        throw InputError(formatMessage("%1 is not a rate, such as 10/s, 7/m or 17/30s.", quoteText(text)));
    const Micros period = isDurationUnit(rest) ? parseDuration("1" + std::string(rest)) : parseDuration(rest);
    if (number->digits == 0 || period == 0 || number->digits > maxSupportedCount)
        throw InputError(formatMessage("%1 is out of range: count and period must be above 0, the count at most 10^15.",
                                       quoteText(text)));
    return {number->digits, period, number->decimals};
}

std::string formatDuration(Micros duration)
{
    if (duration == 0)
        return "0s";
    const DurationUnit& unit =
        *std::ranges::find_if(durationUnits, [&](const DurationUnit& u) { return duration % u.length == 0; });
    return std::to_string(duration / unit.length).append(unit.symbol);
}

std::string formatRate(const Rate& rate, std::string_view countSuffix)
{
    const std::int64_t scale = computePowerOfTen(rate.decimals);
    std::string text = std::to_string(rate.count / scale);
    if (rate.decimals > 0)
        text.append(".").append(padWithZeros(rate.count % scale, static_cast<std::size_t>(rate.decimals)));
    const std::string period = formatDuration(rate.period);
    return text.append(countSuffix).append("/").append(period, period[0] == '1' && !isDigit(period[1]) ? 1 : 0);
}

std::string formatCount(std::int64_t count)
{
    std::string text = std::to_string(count);
    for (auto offset = std::ssize(text) - 3; offset > (count < 0 ? 1 : 0); offset -= 3)
        text.insert(text.begin() + offset, ',');
    return text;
}

std::string formatAmount(double amount)
{
    const double distanceToInteger = std::abs(amount - std::round(amount));
    int decimals = distanceToInteger == 0 ? 0 : 2;
    while (decimals > 0 && decimals < 9 && std::abs(amount) < 1e6 && distanceToInteger * std::pow(10, decimals) <= 0.5)
        ++decimals;
    return formatFixedPoint(amount, decimals);
}

std::string formatDisplayDuration(double micros)
{
    // Prefer "90 s" and "36 h" to "1.5 min" and "1.5 d".
    const auto isSuitableUnit = [micros](const DurationUnit& unit) {
        const auto length = static_cast<double>(unit.length);
        return micros >= length * (unit.length > second ? 2 : 1) || micros == length;
    };
    const auto* unit = std::ranges::find_if(durationUnits, isSuitableUnit);
    if (unit == durationUnits.end())
        return micros <= 0 ? "0 s" : formatAmount(micros) + " µs";
    const double value = micros / static_cast<double>(unit->length);
    if (unit->length > second && value < 100) {
        const DurationUnit& smallerUnit = *(unit + 1);
        const std::int64_t unitRatio = unit->length / smallerUnit.length;
        const std::int64_t count = std::llround(micros / static_cast<double>(smallerUnit.length));
        const std::string majorPart = formatTemplate("%1 %2", formatCount(count / unitRatio), unit->displaySymbol);
        return count % unitRatio == 0
            ? majorPart
            : formatTemplate("%1 %2 %3", majorPart, formatCount(count % unitRatio), smallerUnit.displaySymbol);
    }
    return formatFixedPoint(value, value < 10 ? 2 : value < 100 ? 1 : 0).append(" ").append(unit->displaySymbol);
}

std::string formatPeriod(Micros period)
{
    const auto* unit = std::ranges::find(durationUnits, period, &DurationUnit::length);
    return unit == durationUnits.end() ? formatDisplayDuration(period) : formatMessage(unit->name);
}

std::string formatUtcTime(Micros time)
{
    const Micros timeOfDay = (time % day + day) % day;
    const Micros fraction = timeOfDay % second;
    return padWithZeros(timeOfDay / hour, 2) + ":" + padWithZeros(timeOfDay / minute % 60, 2) + ":"
        + padWithZeros(timeOfDay / second % 60, 2) + "."
        + (fraction % millisecond == 0 ? padWithZeros(fraction / millisecond, 3) : padWithZeros(fraction, 6));
}

std::string formatUtcDate(Micros time)
{
    using namespace std::chrono;
    const year_month_day date{floor<days>(sys_time<microseconds>(microseconds(time)))};
    return padWithZeros(static_cast<int>(date.year()), 4) + "-" + padWithZeros(static_cast<unsigned>(date.month()), 2)
        + "-" + padWithZeros(static_cast<unsigned>(date.day()), 2);
}

} // namespace sluice
