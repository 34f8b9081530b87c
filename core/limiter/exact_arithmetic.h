#pragma once

#include <cstdint>

// Integer arithmetic on values from 0 to 2^53. resources/lua/prelude.lua gives the same results on doubles.
namespace sluice {

/// The largest integer that Lua both represents and divides exactly.
constexpr std::int64_t maxExactInteger = (std::int64_t{1} << 53) - 2;
/// The value at which window counts saturate. It is far above any limit, so only counted rejections can reach it.
constexpr std::int64_t saturatedCount = (std::int64_t{1} << 52) - 1;

constexpr std::int64_t divideRoundingUp(std::int64_t dividend, std::int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

struct DivisionResult {
    std::int64_t quotient = 0;
    std::int64_t remainder = 0;

    [[nodiscard]] constexpr std::int64_t getCeiling() const { return quotient + (remainder > 0 ? 1 : 0); }
};

/// a * b / divisor, where the product may be too large for 64 bits though the quotient is not.
constexpr DivisionResult multiplyDivide(std::int64_t a, std::int64_t b, std::int64_t divisor)
{
    if (static_cast<double>(a) * static_cast<double>(b) < 9e18)
        return {a * b / divisor, a * b % divisor};
    DivisionResult result;
    for (int bit = 53; bit >= 0; --bit) {
        const std::int64_t sum = result.remainder * 2 + ((b >> bit) & 1) * a;
        result = {result.quotient * 2 + sum / divisor, sum % divisor};
    }
    return result;
}

} // namespace sluice
