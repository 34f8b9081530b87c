#include "core/tune/policy_evaluator.h"

#include "core/analysis/cumulative_cost.h"

namespace sluice::tune {
namespace {

struct EpisodeState {
    Micros startTime = 0;
    Micros lastTime = -minute;
    std::uint32_t refusalCount = 0;
    std::uint32_t maxRefusalCount = 0;
    double cost = 0;
};

void recordRefusal(ClientImpact& client, EpisodeState& episode, Micros time)
{
    if (time - episode.lastTime >= minute) {
        ++client.episodeCount;
        episode.startTime = time;
        episode.refusalCount = 0;
    }
    episode.lastTime = time;
    ++client.rejectedCount;
    client.maxEpisodeDuration = std::max(client.maxEpisodeDuration, time - episode.startTime);
    if (++episode.refusalCount > episode.maxRefusalCount) {
        episode.maxRefusalCount = episode.refusalCount;
        client.worstEpisodeStart = episode.startTime;
    }
}

} // namespace

std::size_t countBefore(std::span<const Micros> times, Micros time)
{
    return static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
}

PolicyEvaluator::PolicyEvaluator(const TuningDataset& dataset, const TuningTargets& targets)
    : m_dataset(dataset)
    , m_peakWindow(targets.maxPeak ? targets.maxPeak->period : second)
    , m_limitedTrace(dataset.getTrace())
{
    if (dataset.exemptCount == 0)
        return;
    std::vector<traffic::EventIndex> limited;
    std::vector<traffic::EventIndex> exempt;
    for (traffic::EventIndex event = 0; event < dataset.getTrace().size(); ++event)
        (dataset.clientClasses[dataset.getTrace().getPrimaryKeyColumn().ids[event]] == ClientClass::Exempt ? exempt
                                                                                                           : limited)
            .push_back(event);
    m_limitedTrace = dataset.getTrace().gather(limited);
    m_exemptTrace = dataset.getTrace().gather(exempt);
}

double PolicyEvaluator::computeOfferedPeak() const
{
    return analysis::findPeakInterval(m_dataset.getTrace().times, m_dataset.getTrace().costs, m_peakWindow).cost;
}

double PolicyEvaluator::computeBackendPeak(const analysis::Replay& replay, Micros since) const
{
    const std::size_t skipped = countBefore(m_exemptTrace.times, since);
    const traffic::Trace exempt = m_exemptTrace.slice(skipped, m_exemptTrace.size() - skipped);
    std::vector<Micros> times(exempt.times.begin(), exempt.times.end());
    std::vector<Cost> costs(exempt.costs.begin(), exempt.costs.end());
    times.reserve(times.size() + replay.size());
    for (std::size_t position = countBefore(replay.times, since); position < replay.size(); ++position) {
        if (!passed(replay.outcomes[position]))
            continue;
        times.push_back(replay.times[position] + (replay.delays.empty() ? 0 : replay.delays[position]));
        if (!m_dataset.getTrace().costs.empty())
            costs.push_back(m_limitedTrace.costs[replay.getEvent(position)]);
    }
    return analysis::CumulativeCost(traffic::Column(std::move(times)), costs).findPeak(m_peakWindow).cost;
}

PolicyImpact PolicyEvaluator::evaluatePolicy(const Policy& policy, Micros since) const
{
    PolicyImpact impact{.replay = analysis::replayTrace(m_limitedTrace, policy),
                        .clients = std::vector<ClientImpact>(m_dataset.clients->size())};
    const analysis::Replay& replay = impact.replay;
    std::vector<EpisodeState> episodes(impact.clients.size());
    std::vector<Micros> delays;
    for (std::size_t position = countBefore(replay.times, since); position < replay.size(); ++position) {
        const Outcome outcome = replay.outcomes[position];
        if (outcome == Outcome::Allow)
            continue;
        const KeyId key = m_limitedTrace.getPrimaryKeyColumn().ids[position];
        if (isRefused(outcome)) {
            recordRefusal(impact.clients[key], episodes[key], replay.times[position]);
            episodes[key].cost += static_cast<double>(m_limitedTrace.getCost(position));
        } else if (m_dataset.clientClasses[key] == ClientClass::Ordinary) {
            delays.push_back(replay.delays[position]);
        }
    }
    for (KeyId key = 0; key < impact.clients.size(); ++key)
        impact.score.addClient(m_dataset.clientClasses[key], impact.clients[key].rejectedCount, episodes[key].cost);
    impact.delayedCount = std::ssize(delays);
    impact.score.peakLoad = computeBackendPeak(replay, since);
    impact.score.maxDelay = delays.empty() ? 0 : std::ranges::max(delays);
    for (std::size_t index = 0; index < impact.delayPercentiles.size() && !delays.empty(); ++index) {
        const auto nth =
            delays.begin() + divideRoundingUp(impact.delayedCount * std::array{50, 90, 99}.at(index), 100) - 1;
        std::ranges::nth_element(delays, nth);
        impact.delayPercentiles.at(index) = *nth;
    }
    return impact;
}

} // namespace sluice::tune
