#pragma once

#include <stdexcept>

namespace sluice {

/// Invalid user input or file content. The message names the cause and can be shown to the user unchanged.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace sluice
