#pragma once

#include "core/redis/connection.h"

namespace sluice::redis {

struct ReplicationRole {
    enum class Kind : std::uint8_t {
        Unknown,
        Primary,
        Replica,
        /// The link to the primary is down. By default Redis continues to serve stale data.
        DisconnectedReplica,
    };

    Kind kind = Kind::Unknown;
    /// This user may not run ROLE, so the state of the replication link is unknown.
    bool queryDenied = false;
};

/// `done` is not called if the connection is lost.
void queryRole(Connection& connection, const std::function<void(ReplicationRole)>& done);

} // namespace sluice::redis
