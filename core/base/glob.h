#pragma once

#include <cstdint>
#include <string>

namespace sluice {

enum class GlobSyntax : std::uint8_t {
    /// As in SCAN MATCH: `*`, `?`, `[...]` and backslash escapes, case-sensitive.
    Redis,
    /// Only `*` and `?`. The glob is in lower case, and matches any letter case.
    Filter,
};

bool matchesGlob(std::string_view name, std::string_view glob, GlobSyntax syntax = GlobSyntax::Redis);
/// The glob that matches just these bytes.
std::string escapeGlob(std::string_view bytes);

} // namespace sluice
