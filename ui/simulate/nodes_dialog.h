#pragma once

#include "core/session/simulation_session.h"

#include <QDialog>

class QCheckBox;

namespace sluice::ui {

class ClauseEditor;

/// Edits the nodes across which the loaded traffic is distributed. Each edit is applied immediately.
class NodesDialog : public QDialog {
    Q_OBJECT
public:
    NodesDialog(session::SimulationSession& simulation, QWidget* parent);

private:
    void applyNodes(const std::string& line);
    void updateFromWorkload();

    session::SimulationSession& m_simulation;
    QCheckBox* m_useNodes;
    ClauseEditor* m_editor;
};

} // namespace sluice::ui
