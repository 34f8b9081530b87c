#pragma once

#include "core/analysis/timeline.h"
#include "core/concurrency/latest_task_runner.h"
#include "core/traffic/import.h"

namespace sluice::session {

/// Computes timelines and totals on worker threads, reusing results whose inputs are unchanged. The selected key's
/// timelines have their own task, so they never wait for the totals of a large trace.
class SimulationResults : public QObject {
    Q_OBJECT
public:
    /// One policy's results for the selected key: a timeline for each rule.
    struct PolicyTimelines {
        std::shared_ptr<const analysis::Replay> replay;
        std::vector<std::shared_ptr<const analysis::Timeline>> timelines;
    };
    struct KeyResults {
        KeyId key = 0;
        /// The key's events in the trace and their times, including undecided ones.
        traffic::Column<traffic::EventIndex> events;
        traffic::Column<Micros> times;
        std::vector<PolicyTimelines> policies;
    };
    struct PolicyTotals {
        analysis::Replay replay;
        analysis::ReplayTotals totals;
        /// Empty if the replay covers exactly the whole trace.
        traffic::Column<std::uint32_t> requestsByKey;
    };

    /// A policy's outcome counts with interpolated timestamps.
    struct InterpolatedTotals {
        /// Identifies the trace and the policy. It holds no decisions.
        analysis::Replay inputs;
        analysis::OutcomeCounts counts;
    };

    explicit SimulationResults(QObject* parent = nullptr);

    /// `recorded` holds the decisions of Redis for each policy. If it is empty, the policies are replayed in process.
    void compute(const traffic::Traffic& traffic, const std::vector<Policy>& policies, KeyId key,
                 const std::vector<analysis::Replay>& recorded);

    [[nodiscard]] const KeyResults& getKeyResults() const { return m_keyResults; }
    [[nodiscard]] const std::vector<PolicyTotals>& getTotals() const { return m_totals; }
    /// One for each policy if the log has whole-second timestamps and is replayed in process; otherwise empty.
    [[nodiscard]] const std::vector<InterpolatedTotals>& getInterpolatedTotals() const { return m_interpolatedTotals; }
    [[nodiscard]] bool isBusy() const
    {
        return m_keyTask.isBusy() || m_totalsTask.isBusy() || m_interpolationTask.isBusy();
    }

signals:
    void keyResultsChanged();
    void totalsChanged();
    void interpolatedTotalsChanged();
    void failed(const QString& message);

private:
    KeyResults m_keyResults;
    std::vector<PolicyTotals> m_totals;
    std::vector<InterpolatedTotals> m_interpolatedTotals;
    concurrency::LatestTaskRunner m_keyTask;
    concurrency::LatestTaskRunner m_totalsTask;
    concurrency::LatestTaskRunner m_interpolationTask;
};

} // namespace sluice::session
