#pragma once

#include "core/analysis/timeline.h"
#include "core/scenario/scenario.h"
#include "core/traffic/import.h"

namespace sluice::session {

/// Loaded traffic and the data derived from it.
struct Workload {
    scenario::TrafficSource source;
    traffic::Traffic traffic;
    traffic::Column<std::uint32_t> requestsByKey;
    /// Set while files are followed. Only one worker thread at a time may use it.
    std::shared_ptr<traffic::TrafficFollower> follower;
    /// The key and time to show first: the scenario's saved key, or else the key with the most refusals.
    KeyId initialKey = 0;
    Micros initialTime = 0;

    [[nodiscard]] const traffic::Trace& getTrace() const { return traffic.trace; }
    /// Returns a copy that holds `newTraffic`, with the derived data recomputed.
    [[nodiscard]] Workload copyWithTraffic(traffic::Traffic newTraffic) const;
};

/// Imports files with every key column that `policies` need. Throws InputError.
traffic::Traffic importForPolicies(std::span<const std::string> paths, const traffic::ImportOptions& options,
                                   std::span<const Policy> policies, const concurrency::ProgressCallback& progress);
/// Imports or generates a scenario's requests, without retries or nodes. Throws InputError.
traffic::Traffic loadTraffic(const scenario::Scenario& scenario, const concurrency::ProgressCallback& progress);
/// Loads a scenario for display, which takes a replay of each policy. The traffic of `current` is reused if it has the
/// policies' key columns and only the retries or nodes differ. Throws InputError.
Workload loadWorkload(const scenario::Scenario& scenario, const Workload* current,
                      const concurrency::ProgressCallback& progress);

bool hasRuleKeyColumns(const traffic::Trace& trace, std::span<const Policy> policies);

} // namespace sluice::session
