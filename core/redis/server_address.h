#pragma once

#include <QString>

#include <optional>

namespace sluice::redis {

/// A host and a TCP port.
struct ServerAddress {
    QString host;
    quint16 port = 0;

    /// Parses `host[:port]`. An IPv6 host must be in brackets.
    static std::optional<ServerAddress> parse(const QString& text, quint16 defaultPort);
    /// Converts an address announced by a server. An empty `host` means the host of `queried`.
    static std::optional<ServerAddress> fromAnnounced(const QByteArray& host, std::int64_t port,
                                                      const ServerAddress& queried);

    [[nodiscard]] QString toString() const;
    bool operator==(const ServerAddress&) const = default;
};

} // namespace sluice::redis
