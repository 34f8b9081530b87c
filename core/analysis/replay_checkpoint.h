#pragma once

#include "core/analysis/replay.h"

namespace sluice::analysis {

/// A summary of the requests that a replay has discarded: enough for exact totals and to reconstruct later state.
struct ReplayCheckpoint {
    /// Levels are known from this time on.
    Micros endTime = 0;
    ReplayTotals totals;
    traffic::Column<std::uint32_t> requestCountsByKey;
    /// The state of every key, for each rule of the replay's first policy revision.
    std::vector<std::unique_ptr<const KeyedRule>> rules;
};

/// Folds the first `count` requests into the checkpoint. `replay` must have more than `count` requests, and no nodes.
Replay compactReplay(const Replay& replay, std::size_t count);

} // namespace sluice::analysis
