#pragma once

#include "core/analysis/request_router.h"

#include <unordered_map>

namespace sluice::analysis {

/// Enforces a policy on all nodes of a trace, or in one limiter if it has no nodes. The trace must outlive this object.
class MultiNodeLimiter {
public:
    /// Use Single if all requests have the same key, to avoid allocating state for the other keys.
    enum class KeyScope : std::uint8_t { All, Single };

    MultiNodeLimiter(const traffic::Trace& trace, const Policy& policy, KeyScope keyScope = KeyScope::All);

    /// Decides the next request in replay order.
    Decision decide(std::size_t event, Micros time);

private:
    const traffic::Trace& m_trace;
    RequestRouter m_routing;
    Limiter m_limiter;
    std::vector<traffic::KeyColumn> m_columns;
    std::vector<KeyId> m_keys;
    /// For each rule, maps (state index, key) to the limiter's key id, so that only state instances in use take memory.
    std::vector<std::unordered_map<std::uint64_t, KeyId>> m_instanceKeys;
    std::size_t m_position = 0;
};

} // namespace sluice::analysis
