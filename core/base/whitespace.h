#pragma once

#include <string>

namespace sluice {

/// Replaces byte order marks, no-break spaces and ideographic spaces (U+3000) with one ASCII space per byte, so
/// that byte offsets are preserved.
std::string normalizeWhitespace(std::string_view input);

} // namespace sluice
