#pragma once

#include "core/redis/client.h"

#include <QSet>

#include <deque>

namespace sluice::redis {

class LuaScript {
public:
    /// Concatenates `files` of resources/lua, given without their extension.
    explicit LuaScript(const QStringList& files);

    [[nodiscard]] const QByteArray& getSource() const { return m_source; }
    [[nodiscard]] const QByteArray& getDigest() const { return m_digest; }

private:
    QByteArray m_source;
    QByteArray m_digest;
};

/// Pipelines script calls so that each runs at most once and in order, even if the script cache is flushed. After a
/// NOSCRIPT another client may reload the script, and calls in flight would then overtake the failed one. So each call
/// stores its sequence number in `sequenceKey`, and the next runs only if it finds that number. This also covers
/// cluster redirections; on a cluster, all of a queue's keys must be in the slot of `sequenceKey`.
class ScriptQueue : public QObject {
public:
    ScriptQueue(Client& client, QByteArray sequenceKey, QObject* parent = nullptr);

    /// Handlers run in the order of the calls.
    void callScript(const LuaScript& script, std::vector<QByteArray> keys, std::vector<QByteArray> arguments,
                    ReplyHandler handler);
    [[nodiscard]] const QByteArray& getSequenceKey() const { return m_sequenceKey; }

private:
    struct Call {
        LuaScript script;
        std::vector<QByteArray> keys;
        std::vector<QByteArray> arguments;
        ReplyHandler handler;
        std::optional<Reply> reply;
    };

    void sendQueuedCalls();
    void sendCall(Call& call);
    void handleReply(Call& call, const Reply& reply);

    Client& m_client;
    QByteArray m_sequenceKey;
    /// Calls whose handlers have not run yet.
    std::deque<Call> m_calls;
    QSet<QByteArray> m_loadedDigests;
    std::uint64_t m_sequenceNumber = 0;
    std::size_t m_inFlightCount = 0;
    /// Calls before this index in m_calls are in flight or have a reply.
    std::size_t m_nextCallIndex = 0;
    /// A call did not run. Sending pauses until every call in flight has a reply; those that did not run are then
    /// resent.
    bool m_stalled = false;
    /// Reset to 1 after a stall and incremented by each reply, so that a persistent fault does not multiply the calls.
    std::size_t m_maxInFlight = std::numeric_limits<std::size_t>::max() / 2;
};

} // namespace sluice::redis
