#pragma once

#include "core/redis/command_rate_limit.h"
#include "core/redis/connection.h"

namespace sluice::redis {

/// The cluster topology as reported by one server.
struct Topology {
    enum class Kind : std::uint8_t {
        /// The connection was lost, or the server returned a transient error.
        Unknown,
        Standalone,
        /// From CLUSTER SLOTS.
        Listed,
        /// From the redirections of reads, because CLUSTER SLOTS was denied. Range boundaries are approximate.
        Probed,
    };
    struct SlotRange {
        std::uint16_t first = 0;
        std::uint16_t last = 0;
        ServerAddress primary;
    };

    /// The distance in slots between probes.
    static constexpr std::uint16_t probeSpacing = 64;

    Kind kind = Kind::Unknown;
    std::vector<SlotRange> ranges;
    /// The address of the queried server, as it appears in `ranges`.
    ServerAddress self;
    /// Set if `kind` is Unknown.
    QString errorMessage = {};
};

/// A MOVED or ASK error.
struct Redirection {
    bool isPermanent = false;
    ServerAddress target;

    static std::optional<Redirection> fromReply(const Reply& reply, const ServerAddress& queried);
};

/// Queries the server at `queried`, using only reads. If probing is needed, `extraSlots` are probed too. Probes use at
/// most half of `rateLimit`.
void discoverTopology(Connection& connection, CommandRateLimit& rateLimit, const ServerAddress& queried,
                      const std::vector<std::uint16_t>& extraSlots, const std::function<void(const Topology&)>& done);

} // namespace sluice::redis
