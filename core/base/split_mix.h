#pragma once

#include <cstdint>

namespace sluice {

/// The value at `index` in the SplitMix64 sequence: stateless pseudorandom bits.
constexpr std::uint64_t computeSplitMix64(std::uint64_t index)
{
    std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

} // namespace sluice
