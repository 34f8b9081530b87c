#pragma once

#include <exception>
#include <string>

namespace sluice {

/// A user-facing message for `error`. Replaces the message of std::bad_alloc, which is only the class name.
std::string formatException(const std::exception& error);

} // namespace sluice
