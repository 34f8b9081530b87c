#pragma once

#include <QObject>
#include <QStringList>

#include <functional>
#include <memory>

namespace sluice::redis {

/// Resolves a host name on a detached thread. QHostInfo would block program exit while a DNS server hangs, and its
/// one-minute cache would delay a DNS-based failover.
class HostResolver : public QObject {
public:
    /// Receives the addresses in the order to try them or, if there are none, a lower-case `cause`.
    using Callback = std::function<void(const QStringList& addresses, const QString& cause)>;

    /// Calls `callback` asynchronously on this thread, unless this object is destroyed first.
    HostResolver(const QString& host, Callback callback, QObject* parent);
    ~HostResolver() override;

private:
    struct SharedState;
    std::shared_ptr<SharedState> m_shared;
    Callback m_callback;
};

} // namespace sluice::redis
