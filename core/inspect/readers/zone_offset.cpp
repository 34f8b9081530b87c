#include "core/inspect/readers/zone_offset.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace sluice::inspect {
namespace {

/// The UTC offsets of real time zones, in ascending order.
const std::vector<Micros>& getUtcOffsets()
{
    static const std::vector<Micros> offsets = [] {
        std::vector<Micros> result;
        for (int hours = -12; hours <= 14; ++hours)
            result.push_back(hours * hour);
        for (const int minutes : {-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825})
            result.push_back(minutes * minute);
        std::ranges::sort(result);
        return result;
    }();
    return offsets;
}

} // namespace

ZoneOffset inferZoneOffset(Micros localStart, Micros window, std::optional<Micros> expiry, Micros now)
{
    using Certainty = ZoneOffset::Certainty;
    const Micros minOffset = std::max(localStart - now, expiry ? localStart + window - *expiry : -day) - clockTolerance;
    const auto& offsets = getUtcOffsets();
    const auto first = std::ranges::lower_bound(offsets, minOffset);
    if (first == offsets.end())
        return {0, Certainty::Inferred};
    if (window >= hour && expiry && std::abs(localStart - *first + window - *expiry) <= clockTolerance)
        return {*first, window >= day ? Certainty::Exact : Certainty::Inferred};
    const Micros offset = *std::find_if(first, offsets.end(),
                                        [window](Micros candidate) { return window < hour || candidate % hour == 0; });
    if (window >= day && (offset >= 0 || localStart + window > now))
        return {std::max<Micros>(offset, 0), Certainty::DateOnly};
    return {offset, offset >= 0 || (window < hour && expiry) ? Certainty::Inferred : Certainty::Ambiguous};
}

TimeZone parseZoneOffset(std::string_view text)
{
    static const QRegularExpression offsetPattern(R"(^(?:(?:utc|gmt|z)\s*)?(?:([+-]?)(\d\d?)(?::?([0-5]\d))?)?$)",
                                                  QRegularExpression::CaseInsensitiveOption);
    const QString input = QString::fromStdString(std::string(trimWhitespace(text))).replace(u'−', '-');
    if (const auto parts = offsetPattern.match(input); parts.hasMatch() && parts.captured(2).toInt() <= 14)
        return TimeZone((parts.captured(1) == "-" ? -1 : 1)
                        * (parts.captured(2).toInt() * hour + parts.captured(3).toInt() * minute));
    if (TimeZone zone(0, findTimeZoneId(input.toStdString()).value_or("")); zone.hasRules())
        return zone;
    throw InputError(formatMessage(
        "Invalid time zone %1. Use an offset such as +08:00, or a name such as Asia/Shanghai.", quoteText(text)));
}

std::string formatZone(const TimeZone& zone)
{
    return zone.hasRules() ? zone.getId() : formatZoneOffset(zone.getOffsetAt(0));
}

std::string formatZoneOffset(Micros offset)
{
    return offset == 0
        ? "UTC"
        : formatTemplate("UTC%1%2", offset < 0 ? "-" : "+", formatUtcTime(std::abs(offset)).substr(0, 5));
}

} // namespace sluice::inspect
