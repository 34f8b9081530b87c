#pragma once

#include "core/session/monitor_session.h"

namespace sluice::ui {

/// Lists the selected client's keys, with those of `lane` checked, and deletes the checked keys after the user unlocks
/// and confirms.
void confirmReset(session::MonitorSession& session, const inspect::MonitoredLane& lane, QWidget* parent);
/// Lists the keys that the latest reset on this server deleted, and restores them after the user unlocks and confirms.
void confirmUndo(session::MonitorSession& session, QWidget* parent);

} // namespace sluice::ui
