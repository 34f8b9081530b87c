#pragma once

#include "core/redis/protocol.h"

#include <QObject>
#include <QPointer>

namespace sluice::redis {

/// A command whose reply is pending.
struct Request {
    QPointer<QObject> context;
    ReplyHandler handler;
    /// The encoded command. Kept only on a cluster, where it may be redirected.
    QByteArray bytes;
    std::uint16_t slot = 0;
    /// `redirectionCount` is reset at each delayed retry.
    std::uint16_t redirectionCount = 0;
    std::uint16_t retryCount = 0;

    void deliverReply(const Reply& reply) const
    {
        if (context)
            handler(reply);
    }

    /// Delivers a Lost reply from the event loop.
    void failAsync(const QString& reason)
    {
        if (context) {
            QMetaObject::invokeMethod(
                context, [deferred = std::move(handler), reason] { deferred(Reply::makeLost(reason)); },
                Qt::QueuedConnection);
        }
    }
};

} // namespace sluice::redis
