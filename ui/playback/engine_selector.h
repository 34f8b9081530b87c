#pragma once

#include "core/session/simulation_session.h"

#include <QWidget>

class QButtonGroup;
class QLabel;

namespace sluice::ui {

/// Selects the Engine, prompts for a server and for write access if needed, and shows the status of the run.
class EngineSelector : public QWidget {
    Q_OBJECT
public:
    EngineSelector(session::SimulationSession& simulation, session::ServerSession& server, QWidget* parent = nullptr);

    /// Emits engineSelected() once traffic is loaded and, if `engine` needs one, a writable server is connected.
    void requestEngine(session::Engine engine);
    /// Cancels a request that is still waiting for a server.
    void cancelRequest() { m_requestedEngine.reset(); }
    /// Hides the button and the menu action of `engine`.
    void hideEngine(session::Engine engine);
    [[nodiscard]] bool hasPendingRequest() const { return m_requestedEngine.has_value(); }
    [[nodiscard]] const QList<QAction*>& getActions() const { return m_actions; }

signals:
    void engineSelected(sluice::session::Engine engine);
    void serverRequested();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void processPendingRequest();
    void confirmWriteAccess();
    void updateRunStatus();

    session::SimulationSession& m_simulation;
    session::ServerSession& m_server;
    std::optional<session::Engine> m_requestedEngine;
    QList<QAction*> m_actions;
    QButtonGroup* m_buttons;
    QLabel* m_status;
};

} // namespace sluice::ui
