#include "core/traffic/compact_time.h"

#include "core/base/ascii.h"
#include "core/traffic/value_parsing.h"

#include <algorithm>

namespace sluice::traffic {
namespace {

constexpr std::size_t dateLength = 8;
constexpr std::size_t timeOfDayOffset = std::string_view("2027-01-04 ").size();

std::size_t countDigitsAt(std::string_view text, std::size_t start)
{
    text.remove_prefix(start);
    return static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
}

} // namespace

bool expandCompactTime(std::string& text)
{
    if (countDigitsAt(text, 0) < dateLength)
        return false;
    const bool separated = text.find_first_of("T _-", dateLength) == dateLength;
    text.replace(dateLength, separated ? 1 : 0, " ").insert(6, "-").insert(4, "-");
    if (text.find(':') <= timeOfDayOffset + 2)
        return true;
    const std::size_t digitCount = countDigitsAt(text, timeOfDayOffset);
    // With any other digit count no colon is inserted, so the time fails to parse.
    if (digitCount > 9 || (digitCount % 2 == 1 && digitCount != 9) || digitCount == 8)
        return true;
    text.insert(timeOfDayOffset + digitCount, 6 - std::min<std::size_t>(digitCount, 6), '0');
    text.insert(timeOfDayOffset + 6, digitCount == 9 ? "." : "")
        .insert(timeOfDayOffset + 4, ":")
        .insert(timeOfDayOffset + 2, ":");
    return true;
}

std::optional<Micros> parseCompactTime(std::string_view text)
{
    std::string expanded(text);
    const Micros time = expandCompactTime(expanded) ? TimeReader({}).read(expanded) : invalidValue;
    return time == invalidValue ? std::nullopt : std::optional(time);
}

} // namespace sluice::traffic
