#include "core/redis/sentinel_resolver.h"

#include "core/base/text.h"

namespace sluice::redis {
namespace {

using namespace std::chrono_literals;

/// An old primary accepts writes for seconds after a failover, so waiting for a disconnection is not enough.
constexpr auto pollInterval = 250ms;

} // namespace

SentinelResolver::SentinelResolver(Endpoint endpoint, std::chrono::milliseconds timeout, QObject* parent)
    : QObject(parent)
    , m_endpoint(std::move(endpoint))
    , m_timeout(timeout)
{
    m_pollTimer.setSingleShot(true);
    m_pollTimer.callOnTimeout(this, &SentinelResolver::queryPrimary);
    queryPrimary();
}

void SentinelResolver::queryPrimary()
{
    const SentinelOptions& sentinels = m_endpoint.sentinels;
    if (m_connection == nullptr) {
        Endpoint sentinel = m_endpoint.withAddress(sentinels.addresses[m_sentinelIndex]);
        sentinel.database = 0;
        sentinel.user = sentinels.user;
        sentinel.password = sentinels.password;
        m_connection = new Connection(sentinel, m_timeout, this);
        connect(m_connection, &Connection::failed, this, &SentinelResolver::handleFailure);
    }
    m_connection->send({"SENTINEL", "get-master-addr-by-name", sentinels.service.toUtf8()},
                       [this, queried = m_connection](const Reply& reply) {
                           if (queried == m_connection)
                               handleReply(reply);
                       });
}

void SentinelResolver::handleReply(const Reply& reply)
{
    const ServerAddress& sentinel = m_endpoint.sentinels.addresses.at(m_sentinelIndex);
    const auto primary = reply.items.size() == 2
        ? ServerAddress::fromAnnounced(reply.items[0].text, reply.items[1].text.toInt(), sentinel)
        : std::nullopt;
    if (primary) {
        m_failures.clear();
        m_errorMessage.clear();
        m_pollTimer.start(pollInterval);
        emit primaryResolved(*primary);
    } else if (reply.isError("ERR unknown command")) {
        handleFailure(tr("%1 is not a sentinel.").arg(sentinel.toString()));
    } else if (reply.isFailure()) {
        handleFailure(sentinel.toString() + ": " + reply.getErrorMessage());
    } else {
        handleFailure(tr("%1 does not monitor the service.").arg(sentinel.toString()));
    }
}

void SentinelResolver::switchToNextSentinel()
{
    if (m_connection != nullptr) {
        m_connection->disconnect(this);
        std::exchange(m_connection, nullptr)->deleteLater();
    }
    m_sentinelIndex = (m_sentinelIndex + 1) % m_endpoint.sentinels.addresses.size();
    m_pollTimer.start(pollInterval);
}

void SentinelResolver::handleFailure(const QString& reason)
{
    switchToNextSentinel();
    m_failures << reason;
    if (m_failures.size() < m_endpoint.sentinels.addresses.size()) {
        m_pollTimer.start(0ms);
        return;
    }
    m_errorMessage = tr("No sentinel reports a primary for %1. %2")
                         .arg(QString::fromStdString(quoteText(m_endpoint.sentinels.service.toStdString())),
                              std::exchange(m_failures, {}).join(' '));
    m_pollTimer.start(1s);
    emit failed();
}

} // namespace sluice::redis
