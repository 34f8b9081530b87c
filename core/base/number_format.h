#pragma once

#include <string>

// Compact formatting of large numbers.
namespace sluice {

/// "1.2M", "20k" or "150", for axes, pictures and narrow columns.
std::string formatCompactNumber(double value);
/// "1.2 MB"
std::string formatByteSize(double bytes);
/// "0.37%". Never rounds a value between the two bounds to 0% or 100%.
std::string formatPercentage(double part, double total);

} // namespace sluice
