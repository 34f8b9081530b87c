#pragma once

namespace sluice {

/// Lowers `level` by `elapsed * rate`, to a minimum of 0. Replays use integers, and sweeps use vectors of doubles.
/// Doubles are exact too: `level` is below 2^53, and a product too large to be exact empties the bucket anyway.
template <class Number>
[[gnu::always_inline]] constexpr void drainBucket(Number& level, const Number& elapsed, const Number& rate)
{
    level -= elapsed * rate;
    level = level > Number{} ? level : Number{};
}

} // namespace sluice
