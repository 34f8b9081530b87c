#pragma once

#include <string>

namespace sluice::scripts {

/// Reads a built-in Lua script or export template, such as "lua/prelude.lua".
std::string readResource(const std::string& path);

} // namespace sluice::scripts
