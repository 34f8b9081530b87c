#include "core/base/number_format.h"

#include "core/base/units.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace sluice {
namespace {

std::string formatWithPrecision(double value, int precision, std::chars_format format = std::chars_format::general)
{
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format, precision).ptr};
}

} // namespace

std::string formatCompactNumber(double value)
{
    const double magnitude = std::abs(value);
    if (magnitude < 10'000)
        return formatWithPrecision((magnitude < 999.5 ? std::round(value * 100) / 100 : std::round(value)) + 0.0,
                                   magnitude < 999.5 ? 3 : 5);
    const int prefixIndex = std::min(5, static_cast<int>(std::log10(magnitude * 1.0005) / 3));
    return formatWithPrecision(value / std::pow(1000, prefixIndex), 3) + "kMGTP"[prefixIndex - 1];
}

std::string formatByteSize(double bytes)
{
    const int prefixIndex = bytes < 999.5 ? 0 : std::min(4, static_cast<int>(std::log10(bytes * 1.0005) / 3));
    const double value = bytes / std::pow(1000, prefixIndex);
    return formatAmount(value < 10 ? std::round(value * 10) / 10 : std::round(value))
        + std::array{" B", " kB", " MB", " GB", " TB"}.at(static_cast<std::size_t>(prefixIndex));
}

std::string formatPercentage(double part, double total)
{
    if (part <= 0 || part >= total)
        return part <= 0 ? "0%" : "100%";
    const double percent = std::min(100 * part / total, 99.9);
    const int decimalPlaces = percent >= 1 ? 1 : std::min(24, static_cast<int>(1 - std::floor(std::log10(percent))));
    return formatWithPrecision(percent, decimalPlaces, std::chars_format::fixed) + '%';
}

} // namespace sluice
