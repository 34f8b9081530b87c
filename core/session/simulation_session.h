#pragma once

#include "core/session/redis_run_controller.h"
#include "core/session/simulation_results.h"
#include "core/session/workload.h"

namespace sluice::session {

/// The state of the Simulate view: traffic, policies, the selected key and the Engine.
class SimulationSession : public QObject {
    Q_OBJECT
public:
    SimulationSession(ServerSession& server, std::vector<Policy> policies, QObject* parent = nullptr);

    /// Null until the first traffic has loaded.
    [[nodiscard]] const Workload* getWorkload() const { return m_workload.get(); }
    [[nodiscard]] const std::vector<Policy>& getPolicies() const { return m_policies; }
    [[nodiscard]] KeyId getSelectedKey() const { return m_selectedKey; }
    [[nodiscard]] Engine getEngine() const { return m_redisRun.getEngine(); }
    [[nodiscard]] const SimulationResults& getResults() const { return m_results; }
    [[nodiscard]] const RedisRunWorker::RunStatus& getRunStatus() const { return m_redisRun.getRunStatus(); }
    [[nodiscard]] bool isLoading() const { return m_loadKind != LoadKind::Idle; }
    /// Whether the results do not yet reflect the latest inputs.
    [[nodiscard]] bool isBusy() const;

    /// The most recently requested scenario, even if it failed to load.
    [[nodiscard]] const scenario::Scenario& getRequestedScenario() const { return m_requested; }
    /// Whether the requested traffic comes from files, which have import settings, instead of a generator.
    [[nodiscard]] bool hasFileSource() const { return !m_requested.traffic.files.isEmpty(); }
    /// The tuning targets, which are saved with the scenario.
    [[nodiscard]] const std::map<std::string, std::string>& getTargets() const { return m_targets; }
    /// Retries, nodes and followed files are supported only in process.
    [[nodiscard]] bool canRunOnRedis() const
    {
        return !m_workload
            || (!m_workload->getTrace().retry && !m_workload->getTrace().nodes && !m_workload->source.follow);
    }

    /// If loading fails, both overloads keep the current workload.
    void open(const scenario::TrafficSource& source);
    void open(const scenario::Scenario& scenario);
    /// Uses an already loaded `workload` and selects its initialKey. A run on Redis restarts with it.
    void setWorkload(Workload workload, std::vector<Policy> policies);
    /// Replaces "replay" or "inject" as the name prefix of later runs on Redis.
    void setRunNamePrefix(const QByteArray& namePrefix) { m_redisRun.setNamePrefix(namePrefix); }
    void cancelLoading();
    /// Throws InputError if generated traffic lacks a key field. For a file, it emits policyErrorOccurred() later.
    void setPolicies(std::vector<Policy> policies);
    void setTargets(const std::map<std::string, std::string>& targets);
    void selectKey(KeyId key);
    /// A replay advances to `cursor`. An injection starts at `cursor`, and shortens idle gaps to `maxGap`.
    void setEngine(Engine engine, Micros cursor, Micros maxGap = infiniteDuration);
    void replayUntil(Micros cursor) { m_redisRun.replayUntil(cursor); }
    /// Adds one request from the selected key, at `cursor` or, during an injection, immediately.
    void sendRequest(Micros cursor);

signals:
    void loadingChanged();
    void loadProgressChanged(double fraction);
    void loadFailed(const QString& message);
    /// `isNewTraffic` is false for the same traffic, including after a change of its settings.
    void workloadChanged(bool isNewTraffic);
    void viewRestored(const sluice::scenario::Scenario::ViewState& view);
    void policiesChanged();
    void targetsChanged();
    void policyErrorOccurred(const QString& message);
    void keyChanged();
    void engineChanged();
    void runStatusChanged();

private:
    enum class LoadKind : std::uint8_t {
        Idle,
        /// Traffic only. It uses the policies that are current when the load finishes.
        Traffic,
        /// The current traffic again, with a key column for edited policies, which are applied afterwards.
        KeyColumnReload,
        /// Traffic with its own policies and view state.
        Scenario,
    };

    void startLoading(scenario::Scenario scenario, LoadKind kind);
    void finishLoading(const std::shared_ptr<const Workload>& workload);
    void pollFollowedFiles();
    void appendPendingRequests();
    void applyWorkload(std::shared_ptr<const Workload> workload, bool isNewScenario = false);
    void recomputeResults();

    std::shared_ptr<const Workload> m_workload;
    std::vector<Policy> m_policies;
    KeyId m_selectedKey = 0;
    SimulationResults m_results;

    scenario::Scenario m_requested;
    LoadKind m_loadKind = LoadKind::Idle;
    std::map<std::string, std::string> m_targets;
    concurrency::LatestTaskRunner m_loadTask;
    /// Requests from sendRequest() that are not in the trace yet.
    std::vector<std::pair<KeyId, Micros>> m_pendingRequests;
    concurrency::LatestTaskRunner m_sendTask;
    QTimer m_followTimer;
    concurrency::LatestTaskRunner m_followTask;

    RedisRunController m_redisRun;
};

} // namespace sluice::session
