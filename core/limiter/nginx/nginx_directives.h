#pragma once

#include <string>
#include <vector>

namespace sluice {

struct NginxDirective {
    /// The directive name, then its arguments, without quotes.
    std::vector<std::string> tokens;
    /// The index of the directive that opens the enclosing block, or -1.
    std::ptrdiff_t parentIndex = -1;
};

/// Parses a fragment of an nginx configuration. Pasted text is often truncated, so braces need not balance, and a line
/// that begins with a limit_req directive terminates the previous directive.
std::vector<NginxDirective> parseNginxDirectives(std::string_view text);

} // namespace sluice
