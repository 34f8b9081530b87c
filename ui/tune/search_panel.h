#pragma once

#include "core/session/tuning_session.h"

#include <QSplitter>

class QComboBox;
class QLabel;
class QTabBar;

namespace sluice::ui {

class CandidateHeatMap;
class KeyTable;

/// Shows the heat map of one algorithm's candidates, above tables of the limited clients and of the algorithm
/// comparison.
class SearchPanel : public QSplitter {
    Q_OBJECT
public:
    explicit SearchPanel(session::TuningSession& tuning);

    [[nodiscard]] CandidateHeatMap& getHeatMap() const { return *m_heatMap; }
    [[nodiscard]] bool isBusy() const;

signals:
    void clientActivated(sluice::KeyId key, sluice::Micros time);

private:
    QWidget* makeHeatMapCard();
    QWidget* makeTableCard();
    void showSweepStatus();
    void showPolicies();
    void showClients();
    void showAlgorithmResults();

    session::TuningSession& m_tuning;
    QComboBox* m_algorithmSelector;
    QLabel* m_caption;
    CandidateHeatMap* m_heatMap;
    QTabBar* m_tabs;
    QComboBox* m_currentPolicySelector;
    KeyTable* m_clientTable;
    KeyTable* m_algorithmTable;
    /// Index of the current policy, once the user has selected one.
    std::optional<int> m_selectedPolicyIndex;
    std::optional<Policy> m_selectedPolicy;
};

} // namespace sluice::ui
