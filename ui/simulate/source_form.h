#pragma once

#include "core/session/simulation_session.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace sluice::ui {

/// Shows a summary of the loaded traffic and its most frequently changed options.
class SourceForm : public QWidget {
    Q_OBJECT
public:
    explicit SourceForm(session::SimulationSession& simulation, QWidget* parent = nullptr);

    void updateFromWorkload();

private:
    void updateOptions(const session::Workload& workload);
    void openNodesDialog();
    /// Applies `edit` to the current source and reloads the traffic.
    void modifySource(const std::function<void(scenario::TrafficSource&)>& edit);

    session::SimulationSession& m_simulation;
    std::optional<scenario::TrafficSource> m_shownSource;
    QLabel* m_name;
    QLabel* m_summary;
    QLabel* m_notices;
    QPushButton* m_useForwarded;
    QFormLayout* m_form;
    QComboBox* m_key;
    QComboBox* m_times;
    QComboBox* m_retry;
    QPushButton* m_nodes;
    QWidget* m_nodesDialog = nullptr;
};

} // namespace sluice::ui
