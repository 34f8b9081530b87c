#pragma once

#include "core/session/simulation_session.h"
#include "ui/charts/lane.h"
#include "ui/charts/time_view.h"

// Connects a SimulationSession to a ChartStack.
namespace sluice::ui {

/// Returns a lane for each rule of each policy, in order.
std::vector<Lane> buildLanes(const session::SimulationResults::KeyResults& results);

/// Advances a replay on Redis to the cursor, and moves the horizon of `time` as far as Redis has decided.
void syncReplayWithCursor(session::SimulationSession& simulation, TimeView& time);

} // namespace sluice::ui
