#pragma once

#include "core/session/tuning_session.h"

#include <QFrame>

class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace sluice::ui {

/// Edits the targets, and shows the selected candidate with its reasons, impact and checks.
class RecommendationPanel : public QFrame {
    Q_OBJECT
public:
    explicit RecommendationPanel(session::TuningSession& tuning);

    /// Applies text that is still being typed. Throws InputError if a field is invalid.
    void commitTargets();

signals:
    void exportRequested();
    void simulationRequested();

private:
    QLayout* makeTargetForm();
    void applyTargets();
    void showTargets();
    void showEvaluation();

    session::TuningSession& m_tuning;
    std::map<std::string, QLineEdit*> m_fields;
    QLabel* m_error;
    QLabel* m_heading;
    QLabel* m_policy;
    QLabel* m_reasons;
    QLabel* m_warnings;
    QFormLayout* m_metrics;
    QLabel* m_checks;
    QPushButton* m_backButton;
    QPushButton* m_exportButton;
    QPushButton* m_simulateButton;
    QTimer m_debounceTimer;
};

} // namespace sluice::ui
