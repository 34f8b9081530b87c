#pragma once

#include "core/analysis/replay.h"
#include "core/redis/script_queue.h"
#include "core/redis_limiter/run_keys.h"

#include <QElapsedTimer>
#include <QTimer>

#include <map>

namespace sluice::redis_limiter {

struct RunOptions {
    QByteArray name;
    RunClock clock = RunClock::Server;
    /// With RunClock::Replayed, the TTL of keys. The run renews it periodically.
    std::chrono::milliseconds lease = std::chrono::minutes(10);
    /// With RunClock::Server, the maximum requests kept for each policy. At this size the older half is discarded.
    std::size_t maxHistory = std::size_t{1} << 18;
};

/// The decisions of one script call.
struct DecisionBatch {
    std::vector<traffic::EventIndex> events;
    /// With RunClock::Server, when the events were decided or, after an error, sent.
    Micros serverTime = 0;
    std::vector<Decision> decisions;
    /// The level after each request for each rule, at index request * ruleCount + rule.
    std::vector<Level> levels;
    /// If set, every outcome is Error.
    QString errorMessage;
};

/// Enforces one policy in Redis on the events of a trace. Calls execute and complete in order. On a cluster, the order
/// holds within each hash tag, and therefore for each key.
class RedisLimiter : public QObject {
    Q_OBJECT
public:
    /// A script blocks the server. A batch of this size takes at most about a millisecond.
    static constexpr std::size_t maxBatchSize = 128;

    /// Announces the run. The caller validates its name. Throws InputError for a key that the trace lacks.
    RedisLimiter(redis::Client& client, traffic::Trace trace, Policy policy, RunOptions options,
                 QObject* parent = nullptr);

    /// Groups `events` by hash tag, preserving the order of each key's events.
    void groupForBatches(std::vector<traffic::EventIndex>& events) const;
    /// The longest prefix of `events` that fits in one batch.
    [[nodiscard]] std::span<const traffic::EventIndex> getFirstBatch(std::span<const traffic::EventIndex> events) const;
    /// Whether the server is a cluster but all keys must be stored on one primary.
    [[nodiscard]] bool usesOneTag() const { return m_client.isCluster() && m_tagCount == 1; }

    /// Call after opened(). `events` must fit in one batch; see getFirstBatch().
    void decide(std::vector<traffic::EventIndex> events, std::function<void(const DecisionBatch&)> onDecided);
    /// Changes the policy at time `now`, migrating the keys that this limiter has used.
    void retune(Policy policy, Micros now);
    /// Ends the run, waiting up to a second for a reconnection. `onClosed` receives whether the final commands
    /// succeeded. Keys that are not removed expire by TTL.
    void close(bool removeKeys, const std::function<void(bool)>& onClosed);

    /// Estimated from the last reply.
    [[nodiscard]] Micros getServerTime() const { return m_lastServerTime + m_sinceServerTime.nsecsElapsed() / 1000; }

signals:
    void opened();
    /// Further decisions would be wrong. `conflict` means that the run name is in use with another policy.
    void failed(const QString& reason, bool conflict);

private:
    /// Shared with the calls in flight, which may outlive a policy change.
    struct RuleKeys {
        /// Indexed by hash tag.
        std::vector<QByteArray> prefixes;
        traffic::KeyColumn column;
        std::vector<bool> used;
        std::vector<bool> stored;
        /// Each key's 1-based index in the KEYS of the batch being built, or 0.
        std::vector<std::uint16_t> keyIndexes;

        [[nodiscard]] std::size_t getTagIndex(KeyId key) const;
        [[nodiscard]] QByteArray buildKeyName(KeyId key) const;
    };
    using KeyRef = std::pair<std::shared_ptr<RuleKeys>, KeyId>;

    [[nodiscard]] std::size_t computeTagCount(const Policy& policy) const;
    [[nodiscard]] std::size_t getTagIndex(traffic::EventIndex event) const;
    redis::ScriptQueue& getQueue(std::size_t tag);
    /// Makes one call on every queue. `done` receives whether all of them succeeded.
    void callOnEveryQueue(const std::function<void(redis::ScriptQueue&, const redis::ReplyHandler&)>& call,
                          const std::function<void(bool)>& done);
    void applyPolicy(Policy policy);
    [[nodiscard]] QByteArray formatLease() const;
    void parseBatchReply(const redis::Reply& reply, std::span<const KeyRef> keys, std::size_t ruleCount,
                         Outcome refusal, DecisionBatch& batch);
    void registerRun(const Policy& expected);
    void callForUsedKeys(const std::shared_ptr<RuleKeys>& keys, const redis::LuaScript& script,
                         const std::vector<QByteArray>& arguments,
                         const std::function<void(const redis::Reply&, std::span<const KeyId>)>& onReply = {});
    void finishClose(bool removeKeys, const std::function<void(bool)>& onClosed);
    void renewLeases();
    void recordServerTime(Micros time);
    void recordTtl(std::int64_t millis);

    redis::Client& m_client;
    traffic::Trace m_trace;
    Policy m_policy;
    RunOptions m_options;
    /// Used for the meta key and, except on a cluster, for all other keys.
    redis::ScriptQueue m_queue;
    std::map<std::size_t, redis::ScriptQueue> m_tagQueues;
    std::size_t m_tagCount = 1;
    redis::LuaScript m_script{{}};
    std::vector<QByteArray> m_ruleArguments;
    std::vector<std::shared_ptr<RuleKeys>> m_keys;

    QTimer m_registerTimer{this};
    QTimer m_renewTimer{this};
    bool m_opened = false;
    bool m_closing = false;
    Micros m_replayedTime = 0;
    std::int64_t m_maxTtl = 0;
    Micros m_lastServerTime = 0;
    QElapsedTimer m_sinceServerTime;
};

} // namespace sluice::redis_limiter
