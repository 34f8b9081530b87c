#pragma once

#include "core/redis_limiter/redis_limiter.h"

#include <deque>

namespace sluice::redis_limiter {

/// Runs several policies in Redis on one trace, and records the decisions.
class RedisRun : public QObject {
    Q_OBJECT
public:
    /// With several policies, the run names are `options.name` plus -a, -b and so on. Throws InputError.
    RedisRun(redis::Client& client, const traffic::Trace& trace, std::span<const Policy> policies,
             const RunOptions& options, QObject* parent = nullptr);

    /// For RunClock::Replayed. Decides the trace's first `count` events as fast as Redis allows.
    void replayUpTo(std::size_t count);
    /// For RunClock::Server, after opened(). Sends `events` immediately, however many are pending.
    void send(std::span<const traffic::EventIndex> events);
    /// For RunClock::Server. Changes the policy at `index`, migrating its existing keys.
    void retune(std::size_t index, const Policy& policy);
    void close(bool removeKeys);

    [[nodiscard]] const traffic::Trace& getTrace() const { return m_trace; }
    /// True after a failure or close(). send() then has no effect.
    [[nodiscard]] bool isStopped() const { return m_stopped; }
    /// The decisions so far, for each policy. Cheap, and safe to pass to another thread.
    [[nodiscard]] std::vector<analysis::Replay> getReplays() const;
    /// The number of requests that every policy has decided.
    [[nodiscard]] std::size_t getDecidedCount() const;
    /// The number of requests passed to send() that are not yet decided.
    [[nodiscard]] std::size_t getPendingCount() const { return m_sentCount - getDecidedCount(); }
    /// The time spent waiting since the last reply, or nullopt if no batch is in flight.
    [[nodiscard]] std::optional<Micros> getStallDuration() const;
    [[nodiscard]] Micros getServerTime() const { return m_runs.front().limiter->getServerTime(); }
    /// Empty unless the latest batch failed.
    [[nodiscard]] const QString& getErrorMessage() const { return m_errorMessage; }
    [[nodiscard]] QStringList getWarnings() const;

signals:
    void opened();
    /// Batches arrive in event order, except in an injection on a cluster, which preserves only each key's order.
    void batchDecided(std::size_t index, const sluice::redis_limiter::DecisionBatch& batch, sluice::Micros latency);
    /// The run has stopped. A replay fails at its first error, because the state is then unknown; an injection
    /// continues after errors.
    void failed(const QString& reason, bool conflict);
    /// `clean` means that the final commands, such as key removal, succeeded.
    void closed(bool clean);

private:
    /// A range of a replay's events. They are sent in any order that preserves each key's order, and recorded once all
    /// are decided.
    struct Round {
        DecisionBatch merged;
        std::vector<traffic::EventIndex> sendOrder;
        std::size_t sentCount = 0;
        std::size_t decidedCount = 0;
    };

    /// A batch under a new policy that arrived before batches under the old policy from another node.
    struct EarlyBatch {
        DecisionBatch batch;
        Micros latency = 0;
    };

    struct PolicyRun {
        RedisLimiter* limiter = nullptr;
        std::vector<analysis::PolicyRevision> revisions;
        traffic::GrowingColumn<traffic::EventIndex> events;
        traffic::GrowingColumn<Micros> times;
        traffic::GrowingColumn<Outcome> outcomes;
        traffic::GrowingColumn<Micros> delays;
        std::vector<traffic::GrowingColumn<Level>> levels;
        std::deque<Round> rounds;
        /// Keyed by the number of requests sent before the batch's policy revision.
        std::multimap<std::size_t, EarlyBatch> earlyBatches;
        std::size_t plannedCount = 0;
        std::size_t batchesInFlight = 0;
        std::shared_ptr<const analysis::ReplayCheckpoint> checkpoint;
        /// The number of requests in `checkpoint`. Positions in the revisions and columns exclude them.
        std::size_t discardedCount = 0;

        [[nodiscard]] std::size_t getDecidedCount() const { return discardedCount + outcomes.getValues().size(); }
    };

    void decideBatch(const PolicyRun& run, std::span<const traffic::EventIndex> events,
                     std::function<void(const DecisionBatch&)> onDecided);
    void sendReplayBatches(std::size_t index);
    void planRound(PolicyRun& run) const;
    void handleReplayedBatch(std::size_t index, const DecisionBatch& batch);
    void handleInjectedBatch(std::size_t index, std::size_t revisionStart, const DecisionBatch& batch, Micros latency);
    void recordBatch(std::size_t index, const DecisionBatch& batch, Micros latency);
    [[nodiscard]] analysis::Replay buildReplay(const PolicyRun& run) const;
    void compactHistory(PolicyRun& run) const;
    void fail(const QString& reason, bool conflict);

    traffic::Trace m_trace;
    RunClock m_clock;
    std::size_t m_maxHistory;
    std::deque<PolicyRun> m_runs;
    std::size_t m_openedCount = 0;
    std::size_t m_closedCount = 0;
    std::size_t m_sentCount = 0;
    std::size_t m_targetCount = 0;
    std::size_t m_batchesInFlight = 0;
    QElapsedTimer m_stallTimer;
    bool m_stopped = false;
    bool m_closedClean = true;
    QString m_errorMessage;
};

} // namespace sluice::redis_limiter
