#pragma once

#include "core/analysis/replay_checkpoint.h"
#include "core/analysis/request_router.h"

namespace sluice::analysis {

/// Reconstructs the state of one key under one rule from the recorded outcomes of a replay. State instance N of that
/// key is key N of getRule(). Without nodes there is only instance 0.
class StateReconstructor {
public:
    /// Starts at the earliest revision from which the rule's state is preserved up to `lastRevision`.
    StateReconstructor(const Replay& replay, std::size_t rule, std::size_t lastRevision);

    [[nodiscard]] const traffic::KeyColumn& getKeys() const { return m_keys; }
    [[nodiscard]] KeyId getKeyAt(std::size_t position) const { return m_keys.ids[m_replay.getEvent(position)]; }
    [[nodiscard]] std::size_t getFirstPosition() const { return m_firstPosition; }
    [[nodiscard]] const PolicyRevision& getRevision() const { return m_replay.revisions[m_revision]; }
    [[nodiscard]] const RuleProperties& getProperties() const
    {
        return getRevision().policy.getRuleProperties(m_ruleIndex);
    }
    [[nodiscard]] KeyedRule& getRule() const { return *m_rule; }

    [[nodiscard]] const RequestRouter& getRouter() const { return m_router; }
    [[nodiscard]] RequestRoute getRouteAt(std::size_t position) const
    {
        return m_router.routeRequest(position, m_replay.getEvent(position), m_replay.times[position]);
    }

    /// The next policy revision if it took effect before the request at `position`, otherwise null.
    [[nodiscard]] const PolicyRevision* findRevisionBefore(std::size_t position) const
    {
        return m_revision < m_lastRevision && m_replay.revisions[m_revision + 1].firstPosition <= position
            ? &m_replay.revisions[m_revision + 1]
            : nullptr;
    }
    void applyNextRevision();
    /// Charges the request at `position` if the replay charged it. Returns whether it did.
    bool applyRequest(std::size_t position);
    /// Loads the state of `key` from the checkpoint; call it before applyRequest(). Returns false if there is none.
    bool restoreFromCheckpoint(KeyId key);
    /// The final state of all keys. An alternative to reconstructing one key with applyRequest().
    std::unique_ptr<KeyedRule> reconstructAllKeys() &&;

private:
    /// Null unless the rule's state is preserved from the replay's checkpoint.
    [[nodiscard]] const KeyedRule* getCheckpointRule() const;
    [[nodiscard]] bool wasCharged(std::size_t position) const;
    [[nodiscard]] std::unique_ptr<KeyedRule> createRule() const;

    const Replay& m_replay;
    std::size_t m_ruleIndex;
    std::size_t m_lastRevision;
    std::size_t m_revision;
    std::size_t m_firstPosition;
    traffic::KeyColumn m_keys;
    RequestRouter m_router;
    std::unique_ptr<KeyedRule> m_rule;
};

/// Explains the decision on the request at `position`.
Explanation explainRequest(const Replay& replay, std::size_t position);

} // namespace sluice::analysis
