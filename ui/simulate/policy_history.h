#pragma once

#include "core/session/simulation_session.h"

#include <QUndoStack>

namespace sluice::ui {

/// The undo stack for a session's policies. Rapid edits of one policy, such as slider moves, merge into one command.
class PolicyHistory : public QUndoStack {
public:
    explicit PolicyHistory(session::SimulationSession& simulation, QObject* parent = nullptr);

private:
    class EditCommand;

    session::SimulationSession& m_simulation;
    /// The policies as of the current command, so that undo and redo are not recorded as new edits.
    std::vector<Policy> m_policies;
};

} // namespace sluice::ui
