#pragma once

#include "core/session/simulation_session.h"

#include <QFrame>

class QLabel;
class QProgressBar;
class QPushButton;

namespace sluice::ui {

class ClauseEditor;
class ImportDialog;
class KeyTable;

/// The traffic source controls and the table of keys.
class TrafficPanel : public QFrame {
    Q_OBJECT
public:
    explicit TrafficPanel(session::SimulationSession& simulation, QWidget* parent = nullptr);

    /// Selects the policy whose rejections the table lists.
    void setPolicy(std::size_t index);
    void setGeneratorVisible(bool enabled);
    [[nodiscard]] KeyTable& getKeyTable() const { return *m_keys; }
    [[nodiscard]] QString getErrorMessage() const;
    void showError(const QString& message);
    void openImportDialog();

signals:
    void keySelected();
    void filesRequested();
    void relinkRequested();

private:
    void handleWorkloadChanged();
    void updateKeyTable();
    void loadGeneratedTraffic(const std::string& line);

    session::SimulationSession& m_simulation;
    std::size_t m_policy = 0;
    QLabel* m_error;
    QPushButton* m_relink;
    QWidget* m_loading;
    QProgressBar* m_progress;
    QPushButton* m_settings;
    ImportDialog* m_import;
    QPushButton* m_generate;
    ClauseEditor* m_generator;
    QWidget* m_generatorArea;

    KeyTable* m_keys;
    scenario::TrafficSource m_lastFileSource;
};

} // namespace sluice::ui
