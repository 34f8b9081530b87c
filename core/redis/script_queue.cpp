#include "core/redis/script_queue.h"

#include "core/scripts/resources.h"

#include <QCryptographicHash>
#include <QPointer>

namespace sluice::redis {

LuaScript::LuaScript(const QStringList& files)
{
    for (const QString& name : QStringList("sequence") + files)
        m_source += QByteArray::fromStdString(scripts::readResource("lua/" + name.toStdString() + ".lua"));
    m_digest = QCryptographicHash::hash(m_source, QCryptographicHash::Sha1).toHex();
}

ScriptQueue::ScriptQueue(Client& client, QByteArray sequenceKey, QObject* parent)
    : QObject(parent)
    , m_client(client)
    , m_sequenceKey(std::move(sequenceKey))
{
}

void ScriptQueue::callScript(const LuaScript& script, std::vector<QByteArray> keys, std::vector<QByteArray> arguments,
                             ReplyHandler handler)
{
    m_calls.push_back({script, std::move(keys), std::move(arguments), std::move(handler), std::nullopt});
    sendQueuedCalls();
}

void ScriptQueue::sendQueuedCalls()
{
    for (; !m_stalled && m_nextCallIndex < m_calls.size() && m_inFlightCount < m_maxInFlight; ++m_nextCallIndex) {
        if (!m_calls[m_nextCallIndex].reply)
            sendCall(m_calls[m_nextCallIndex]);
    }
}

void ScriptQueue::sendCall(Call& call)
{
    const bool loaded = m_loadedDigests.contains(call.script.getDigest());
    m_loadedDigests.insert(call.script.getDigest());
    Command command{loaded ? "EVALSHA" : "EVAL", loaded ? call.script.getDigest() : call.script.getSource(),
                    QByteArray::number(std::ssize(call.keys) + 2)};
    command.insert(command.end(), call.keys.begin(), call.keys.end());
    command.push_back(m_sequenceKey);
    command.push_back(m_sequenceKey + ":absent");
    command.insert(command.end(), call.arguments.begin(), call.arguments.end());
    command.push_back(m_inFlightCount++ > 0 ? QByteArray::number(m_sequenceNumber) : QByteArray());
    command.push_back(QByteArray::number(++m_sequenceNumber));
    m_client.send(command, this, [this, &call](const Reply& reply) { handleReply(call, reply); });
}

void ScriptQueue::handleReply(Call& call, const Reply& reply)
{
    --m_inFlightCount;
    if (!reply.isFailure())
        m_client.countScriptReply();
    if (reply.isError("NOSCRIPT"))
        m_loadedDigests.clear();
    if (reply.isError("NOSCRIPT") || reply.isError("OUTOFTURN"))
        m_stalled = true;
    else
        call.reply = reply;

    ++m_maxInFlight;
    if (m_stalled && m_inFlightCount == 0) {
        m_stalled = false;
        m_nextCallIndex = 0;
        m_maxInFlight = 1;
    }
    sendQueuedCalls();
    for (const QPointer alive(this); alive && !m_calls.empty() && m_calls.front().reply;) {
        const Call completed = std::move(m_calls.front());
        m_calls.pop_front();
        m_nextCallIndex -= m_nextCallIndex > 0 ? 1 : 0;
        completed.handler(completed.reply.value_or(Reply()));
    }
}

} // namespace sluice::redis
