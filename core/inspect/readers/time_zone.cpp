#include "core/inspect/readers/time_zone.h"

#include <QTimeZone>

#include <absl/time/time.h>

#include <algorithm>

namespace sluice::inspect {

struct TimeZone::Rules {
    absl::TimeZone zone;
};

TimeZone::TimeZone(Micros offset, std::string id)
    : m_offset(offset)
    , m_id(std::move(id))
{
    // Ids come from files, and LoadTimeZone would open any path, so only listed ids reach it.
    const auto listedId = m_id.empty() ? std::nullopt : findTimeZoneId(m_id);
    if (Rules rules; listedId && absl::LoadTimeZone(*listedId, &rules.zone))
        m_rules = std::make_shared<Rules>(rules);
}

Micros TimeZone::getOffsetAt(Micros time) const
{
    return m_rules ? m_rules->zone.At(absl::FromUnixMicros(time)).offset * second : m_offset;
}

Micros TimeZone::findNextTransition(Micros time) const
{
    absl::TimeZone::CivilTransition transition;
    if (!m_rules || !m_rules->zone.NextTransition(absl::FromUnixMicros(time), &transition))
        return infiniteDuration;
    return absl::ToUnixMicros(m_rules->zone.At(transition.to).trans);
}

Micros TimeZone::convertToUtc(Micros localTime, Micros now) const
{
    if (!m_rules)
        return localTime - m_offset;
    const auto times = m_rules->zone.At(absl::CivilSecond() + localTime / second);
    if (times.kind == absl::TimeZone::TimeInfo::SKIPPED)
        return absl::ToUnixMicros(times.trans);
    const Micros secondOccurrence = absl::ToUnixMicros(times.post);
    return secondOccurrence <= now ? secondOccurrence : absl::ToUnixMicros(times.pre);
}

std::optional<std::string> findTimeZoneId(std::string_view name)
{
    static const QList<QByteArray> ids = QTimeZone::availableTimeZoneIds();
    const QByteArrayView requested(name.data(), std::ssize(name));
    const auto found = std::ranges::find_if(ids, [requested](const QByteArray& id) {
        return id.size() == requested.size() && id.compare(requested, Qt::CaseInsensitive) == 0;
    });
    return found == ids.end() ? std::nullopt : std::optional(found->toStdString());
}

} // namespace sluice::inspect
