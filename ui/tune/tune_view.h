#pragma once

#include "core/session/tuning_session.h"
#include "ui/common/view.h"

#include <future>

class QLabel;
class QMenu;
class QProgressBar;
class QPushButton;

namespace sluice::ui {

class RecommendationPanel;
class ClientPeaksPanel;
class SearchPanel;

/// Tunes a policy for Simulate's traffic: client peaks on the left, the search in the centre, the recommendation on the
/// right.
class TuneView : public View {
    Q_OBJECT
public:
    explicit TuneView(session::SimulationSession& simulation);
    ~TuneView() override;

    [[nodiscard]] QList<QAction*> getActions() const override { return m_actions; }
    void focusKeySearch() override;
    bool prepareScreenshot() override;
    [[nodiscard]] session::TuningSession& getSession() { return m_tuning; }
    [[nodiscard]] bool isBusy() const;
    /// `actionName` is the object name of a save action. isBusy() is true until the file is written; errors are shown
    /// in the view.
    void saveOutput(const QString& actionName, const QString& path);
    /// Applies targets that are still being typed. Throws InputError if one is invalid or no candidate is shown.
    void prepareScenario();
    /// The traffic, the chosen candidate as the only policy, and the targets. Throws InputError during a search.
    [[nodiscard]] scenario::Scenario makeScenario() const;

signals:
    void filesRequested();
    void importSettingsRequested();
    /// If `key` is set, Simulate should show that client at `time`.
    void simulationRequested(const sluice::Policy& policy, std::optional<sluice::KeyId> key, sluice::Micros time);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeFooter();
    void makeActions();
    void chooseSavePath(const QString& actionName, const QString& defaultFileName, const QString& filters);
    void showStatus();

    session::TuningSession m_tuning;
    ClientPeaksPanel* m_peaksPanel;
    SearchPanel* m_searchPanel;
    RecommendationPanel* m_recommendationPanel;
    QLabel* m_error;
    QLabel* m_trafficSummary;
    QProgressBar* m_progress;
    QPushButton* m_stopButton;
    QPushButton* m_saveButton;
    QList<QAction*> m_actions;
    /// The targets or the traffic have changed, and the candidate on display predates the change.
    bool m_isCandidateStale = false;
    /// Each save waits for the previous one. A LatestTaskRunner would drop queued saves.
    std::future<void> m_lastSave;
};

} // namespace sluice::ui
