#pragma once

#include "core/concurrency/cancellation.h"

#include <functional>

namespace sluice::concurrency {

/// Receives the completed fraction, from 0 to 1. Returns false to cancel.
using ProgressCallback = std::function<bool(double)>;

} // namespace sluice::concurrency
