#include "core/base/exception_format.h"

#include "core/base/text.h"

#include <new>
#include <system_error>

namespace sluice {

std::string formatException(const std::exception& error)
{
    // resource_unavailable_try_again means that a thread's stack could not be allocated.
    const auto* systemError = dynamic_cast<const std::system_error*>(&error);
    const bool isOutOfMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr
        || (systemError != nullptr && systemError->code() == std::errc::resource_unavailable_try_again);
    return isOutOfMemory
        ? formatMessage("There is not enough memory. Use less traffic or fewer keys, or raise the memory limit.")
        : error.what();
}

} // namespace sluice
