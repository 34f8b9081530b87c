#include "core/analysis/replay_checkpoint.h"

#include "core/analysis/state_reconstructor.h"

namespace sluice::analysis {
namespace {

template <class T> traffic::Column<T> copySuffix(const traffic::Column<T>& column, std::size_t first)
{
    const std::span<const T> suffix = column.subspan(std::min(first, column.size()));
    return traffic::Column(std::vector(suffix.begin(), suffix.end()));
}

} // namespace

Replay compactReplay(const Replay& replay, std::size_t count)
{
    const auto laterRevisions = std::ranges::upper_bound(replay.revisions, count, {}, &PolicyRevision::firstPosition);
    Replay prefix = replay;
    prefix.revisions = {replay.revisions.begin(), laterRevisions};
    prefix.outcomes = replay.outcomes.getPrefix(count);
    ReplayCheckpoint checkpoint{std::max(replay.times[count - 1], prefix.revisions.back().startTime),
                                computeTotals(prefix), countRequestsByKey(prefix)};
    for (std::size_t rule = 0; rule < prefix.getPolicy().getRules().size(); ++rule)
        checkpoint.rules.push_back(StateReconstructor(prefix, rule, prefix.revisions.size() - 1).reconstructAllKeys());

    std::vector<traffic::EventIndex> events;
    for (std::size_t position = count; position < replay.size(); ++position)
        events.push_back(static_cast<traffic::EventIndex>(replay.getEvent(position)));
    Replay suffix{.trace = replay.trace,
                  .revisions = {{prefix.getPolicy()}},
                  .events = traffic::Column(std::move(events)),
                  .times = copySuffix(replay.times, count),
                  .outcomes = copySuffix(replay.outcomes, count),
                  .delays = copySuffix(replay.delays, count),
                  .checkpoint = std::make_shared<const ReplayCheckpoint>(std::move(checkpoint))};
    for (const PolicyRevision& revision : std::span(laterRevisions, replay.revisions.end()))
        suffix.revisions.push_back({revision.policy, revision.firstPosition - count, revision.startTime});
    for (const traffic::Column<Level>& levels : replay.observedLevels)
        suffix.observedLevels.push_back(copySuffix(levels, count));
    return suffix;
}

} // namespace sluice::analysis
