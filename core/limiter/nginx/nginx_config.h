#pragma once

#include <span>
#include <string>

namespace sluice {

struct NginxVariable {
    std::string_view name;
    /// The equivalent traffic field.
    std::string_view field;
};

/// If several variables map to one field, the first is used for export.
std::span<const NginxVariable> getNginxVariables();

/// Converts limit_req_zone and limit_req lines to the policy notation. Other text is returned unchanged. Throws
/// InputError if the lines are incomplete, or if blocks have different limits.
std::string toPolicyNotation(std::string_view text);

} // namespace sluice
