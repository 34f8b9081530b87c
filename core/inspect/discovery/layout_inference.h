#pragma once

#include "core/inspect/layout/key_layout.h"
#include "core/limiter/policy.h"

// Infers patterns and layouts for keys that match no known layout.
namespace sluice::inspect {

/// What can be inferred from a key name alone.
struct InferredName {
    /// The literal prefix, escaped as pattern text.
    std::string prefix;
    /// The full pattern. Without a window or a suffix, it is `prefix` followed by <id>.
    std::string pattern;
    bool hasWindow = false;
    /// The name ends in a word such as "tokens", so the client has other keys too.
    bool hasSuffix = false;
    /// The prefix contains a word such as "rate" or "throttle".
    bool suggestsLimiter = false;
    /// The prefix contains a word such as "session" or "cache", and no limiter keyword.
    bool suggestsNonLimiter = false;
};

InferredName analyzeKeyName(std::string_view name, Micros now);

/// A generic layout that fits the key's value and `policy`, which may be null. Returns null if none fits.
std::shared_ptr<const KeyLayout> inferLayout(const InferredName& name, const StoredKey& key, const Policy* policy,
                                             Micros now);

/// The layout of a bucket stored in two string keys. Clients are found by the pattern `first`.
std::shared_ptr<const KeyLayout> makeTwoKeyLayout(const std::string& first, const std::string& other, bool firstIsTime,
                                                  const Policy* policy);

} // namespace sluice::inspect
