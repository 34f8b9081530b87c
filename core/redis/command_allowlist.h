#pragma once

#include "core/redis/protocol.h"

#include <QByteArrayList>

namespace sluice::redis {

/// The prefix of every key that Sluice writes.
constexpr const char* ownKeyPrefix = "sluice:";

enum class AccessMode : std::uint8_t {
    ReadOnly,
    /// Also allows scripts whose declared keys all start with ownKeyPrefix.
    OwnKeys,
};

/// Denies every command that is not on the allowlist. UNLINK and RESTORE are allowed on `unlockedKeys` in any access
/// mode.
bool isCommandAllowed(AccessMode access, const Command& command, const QByteArrayList& unlockedKeys = {});

/// The first key of an allowlisted command, or null if it has none.
const QByteArray* findFirstKey(const Command& command);

} // namespace sluice::redis
