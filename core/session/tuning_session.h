#pragma once

#include "core/session/simulation_session.h"
#include "core/session/tuning_stages.h"

namespace sluice::session {

/// The state of the Tune view, derived from Simulate's traffic, the targets and the selected candidate. Each result is
/// computed on a worker thread, and recomputed only when its inputs change.
class TuningSession : public QObject {
    Q_OBJECT
public:
    /// An evaluation with its table of limited clients, and the key of each row.
    struct ListedEvaluation : CandidateEvaluation {
        report::ReportTable clientTable = {};
        std::vector<KeyId> keys = {};
    };

    explicit TuningSession(SimulationSession& simulation);

    /// Nothing is computed while inactive, that is, while the view is hidden.
    void setActive(bool active);
    /// An empty value removes the target. Throws InputError.
    void setTargets(const tune::TargetStrings& changes);
    void setTarget(const std::string& name, const std::string& value) { setTargets({{name, value}}); }
    void setClientClass(KeyId key, tune::ClientClass clientClass);
    void setPeakWindow(Micros window);
    /// Sets the index of the Simulate policy to compare with, or nullopt for none.
    void setCurrentPolicy(std::optional<std::size_t> index);
    void selectCell(std::size_t cell);
    /// While `comparing` is set, all other algorithms are tuned too.
    void setComparing(bool comparing);
    void cancel();
    void restart();

    [[nodiscard]] SimulationSession& getSimulation() const { return m_simulation; }
    /// `dataset` is null until traffic is loaded.
    [[nodiscard]] const TuningInputs& getInputs() const { return m_inputs; }
    /// The simulation's targets, with the defaults if it has none.
    [[nodiscard]] tune::TargetStrings getEffectiveTargets() const;
    [[nodiscard]] Micros getPeakWindow() const { return m_peakWindow; }
    /// These results may be null or empty, and the sweep may be incomplete.
    [[nodiscard]] const std::shared_ptr<const tune::Sweep>& getSweep() const { return m_sweep; }
    [[nodiscard]] const std::optional<tune::Recommendation>& getRecommendation() const { return m_recommendation; }
    [[nodiscard]] std::optional<std::size_t> getSelectedCell() const { return m_selectedCell; }
    [[nodiscard]] const std::shared_ptr<const ListedEvaluation>& getEvaluation() const { return m_evaluation; }
    [[nodiscard]] const std::vector<tune::AlgorithmResult>& getAlgorithmResults() const { return m_algorithmResults; }
    [[nodiscard]] TuningResult getResult() const;
    /// The name of the traffic in a report. Requires a workload.
    [[nodiscard]] std::string getSourceName() const;
    [[nodiscard]] bool isBusy() const;
    [[nodiscard]] bool hasNoOrdinaryClients() const
    {
        return m_inputs.dataset && m_inputs.dataset->ordinaryClientCount == 0;
    }
    [[nodiscard]] bool isCancelled() const { return m_cancelled; }

signals:
    void inputsChanged();
    void sweepChanged();
    void evaluationChanged();
    void algorithmResultsChanged();
    void progressChanged(double fraction);
    /// An empty `message` clears the previous error.
    void failed(const QString& message);

private:
    [[nodiscard]] bool hasRunningTask() const;
    void invalidate();
    void prepareInputs();
    void startSearch();
    void finishSearch(const SearchResult& result);
    void evaluateSelectedCell();
    void startComparison();
    void discardPendingResults();

    SimulationSession& m_simulation;
    scenario::TrafficSource m_source;
    Micros m_peakWindow = minute;
    std::optional<std::size_t> m_currentPolicyIndex = 0;
    bool m_active = false;
    bool m_stale = true;
    bool m_cancelled = false;
    bool m_comparing = false;

    TuningInputs m_inputs;
    std::shared_ptr<const tune::Sweep> m_sweep;
    /// The last complete sweep and its dataset. Reused when only the targets change.
    std::pair<std::shared_ptr<const tune::Sweep>, std::shared_ptr<const tune::TuningDataset>> m_sweepCache;
    std::optional<tune::Recommendation> m_recommendation;
    std::optional<tune::ValidationCheck> m_holdoutCheck;
    std::optional<std::size_t> m_selectedCell;
    std::shared_ptr<const ListedEvaluation> m_evaluation;
    std::vector<tune::AlgorithmResult> m_algorithmResults;
    /// The dataset and targets of the finished or running algorithm comparison.
    std::pair<std::shared_ptr<const tune::TuningDataset>, tune::TuningTargets> m_comparisonKey;

    concurrency::LatestTaskRunner m_inputsRunner;
    concurrency::LatestTaskRunner m_searchRunner;
    concurrency::LatestTaskRunner m_evaluationRunner;
    concurrency::LatestTaskRunner m_comparisonRunner;
};

} // namespace sluice::session
