#include "core/redis/server_address.h"

#include <QUrl>

namespace sluice::redis {

std::optional<ServerAddress> ServerAddress::parse(const QString& text, quint16 defaultPort)
{
    const QUrl url("redis://" + text.trimmed(), QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || url.port(defaultPort) == 0 || url.hasQuery() || url.hasFragment()
        || !url.path().isEmpty() || text.contains('@'))
        return std::nullopt;
    return ServerAddress{url.host(), static_cast<quint16>(url.port(defaultPort))};
}

std::optional<ServerAddress> ServerAddress::fromAnnounced(const QByteArray& host, std::int64_t port,
                                                          const ServerAddress& queried)
{
    if (!std::in_range<quint16>(port))
        return std::nullopt;
    // Parsing normalises the spelling to that of AddressMap entries and rejects text that is unsafe to display.
    return parse(
        ServerAddress{host.isEmpty() ? queried.host : QString::fromUtf8(host), static_cast<quint16>(port)}.toString(),
        0);
}

QString ServerAddress::toString() const
{
    return (host.contains(':') ? '[' + host + ']' : host) + ':' + QString::number(port);
}

} // namespace sluice::redis
