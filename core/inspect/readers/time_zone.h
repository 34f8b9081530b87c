#pragma once

#include "core/base/units.h"

#include <memory>
#include <optional>
#include <string>

namespace sluice::inspect {

/// A fixed UTC offset, or an IANA zone whose offset depends on the time. Copies share the zone's rules.
class TimeZone {
public:
    /// `offset` applies if `id` is empty or absent from this machine's time zone database.
    explicit TimeZone(Micros offset, std::string id = {});

    /// Empty for a fixed offset.
    [[nodiscard]] const std::string& getId() const { return m_id; }
    /// Whether the id was found in the database.
    [[nodiscard]] bool hasRules() const { return m_rules != nullptr; }
    [[nodiscard]] Micros getOffsetAt(Micros time) const;
    /// The first change of offset after `time`, or `endless`.
    [[nodiscard]] Micros findNextTransition(Micros time) const;
    /// Converts a wall-clock time. If it occurs twice, returns the second occurrence unless that is after `now`.
    [[nodiscard]] Micros convertToUtc(Micros localTime, Micros now) const;

private:
    struct Rules;

    Micros m_offset;
    std::string m_id;
    std::shared_ptr<const Rules> m_rules;
};

/// The database's spelling of the IANA id `name`, which may be in any letter case.
std::optional<std::string> findTimeZoneId(std::string_view name);

} // namespace sluice::inspect
