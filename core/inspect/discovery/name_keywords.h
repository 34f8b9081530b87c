#pragma once

#include <cstdint>
#include <string_view>

// Keywords that are common in key names and field names.
namespace sluice::inspect {

/// Flags for the keyword categories found in part of a name.
namespace keyword {
constexpr unsigned limiter = 1;
/// Sessions, caches, statistics and similar.
constexpr unsigned nonLimiter = 2;
/// The kind of client id that follows, such as "user" or "ip".
constexpr unsigned scope = 4;
constexpr unsigned tokens = 8;
constexpr unsigned fillLevel = 16;
/// A quantity that is not named as tokens or as a fill level.
constexpr unsigned amount = 32;
constexpr unsigned time = 64;
constexpr unsigned end = 128;
/// A policy parameter rather than state.
constexpr unsigned setting = 256;
constexpr unsigned unknown = 512;
constexpr unsigned level = tokens | fillLevel | amount;
} // namespace keyword

/// The union of the flags of all words in `text`, which is split at punctuation, digits and capital letters.
unsigned classifyWords(std::string_view text);

} // namespace sluice::inspect
