#pragma once

#include "core/inspect/readers/client_status.h"

// The time zone of dates in key names.
namespace sluice::inspect {

/// Allows for small clock skew and for TTLs in whole seconds.
constexpr Micros clockTolerance = 2 * second;

/// The zone in which the key is most recent, given that its window has started and it expires after the window ends.
ZoneOffset inferZoneOffset(Micros localStart, Micros window, std::optional<Micros> expiry, Micros now);

/// Parses "+08:00", "UTC-5" or an IANA id such as "Asia/Shanghai". Throws InputError.
TimeZone parseZoneOffset(std::string_view text);
/// The inverse of parseZoneOffset.
std::string formatZone(const TimeZone& zone);
/// "UTC+08:00"
std::string formatZoneOffset(Micros offset);

} // namespace sluice::inspect
