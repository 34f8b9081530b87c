#pragma once

#include "core/analysis/replay.h"
#include "core/tune/policy_score.h"

namespace sluice::tune {

/// A policy's effect on one client. An episode is a run of rejections less than a minute apart.
struct ClientImpact {
    std::uint32_t rejectedCount = 0;
    std::uint32_t episodeCount = 0;
    Micros maxEpisodeDuration = 0;
    /// The start of the episode with the most rejections.
    Micros worstEpisodeStart = 0;
};

/// A policy's effect on the traffic.
struct PolicyImpact {
    /// Excludes exempt clients.
    analysis::Replay replay;
    PolicyScore score;
    std::int64_t delayedCount = 0;
    /// Indexed by KeyId.
    std::vector<ClientImpact> clients;
    /// p50, p90 and p99 of the delays of ordinary clients' delayed requests.
    std::array<Micros, 3> delayPercentiles{};

    [[nodiscard]] const Policy& getPolicy() const { return replay.getPolicy(); }
};

/// How many of the sorted `times` are earlier than `time`.
std::size_t countBefore(std::span<const Micros> times, Micros time);

/// Evaluates policies on a dataset by full replay. Thread-safe.
class PolicyEvaluator {
public:
    PolicyEvaluator(const TuningDataset& dataset, const TuningTargets& targets);

    /// Requests before `since` affect the limiter state but are not counted. Throws InputError if the policy needs a
    /// key that the traffic lacks.
    [[nodiscard]] PolicyImpact evaluatePolicy(const Policy& policy, Micros since = 0) const;
    /// The interval over which peak load is measured: the period of maxPeak, or else 1 s.
    [[nodiscard]] Micros getPeakWindow() const { return m_peakWindow; }
    /// The peak load without any limiter.
    [[nodiscard]] double computeOfferedPeak() const;

private:
    [[nodiscard]] double computeBackendPeak(const analysis::Replay& replay, Micros since) const;

    const TuningDataset& m_dataset;
    Micros m_peakWindow;
    traffic::Trace m_limitedTrace;
    traffic::Trace m_exemptTrace;
};

} // namespace sluice::tune
