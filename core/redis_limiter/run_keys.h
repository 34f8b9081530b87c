#pragma once

#include "core/base/units.h"

#include <QByteArray>

#include <optional>

// The names of a run's keys in Redis.
namespace sluice::redis_limiter {

enum class RunClock : std::uint8_t {
    /// Decisions use the server's TIME.
    Server,
    /// Decisions use the timestamps of a trace.
    Replayed,
};

QByteArray getClockName(RunClock clock);

/// `prefix` followed by a random suffix.
QByteArray generateRunName(const QByteArray& prefix);
/// Throws InputError unless `run` is safe to use in a key name.
void validateRunName(const QByteArray& run);

/// sluice:<run>:meta
QByteArray buildMetaKey(const QByteArray& run);
/// sluice:<run>:turn:<random>, followed by {<tag>} unless `tag` is empty.
QByteArray generateSequenceKey(const QByteArray& run, const QByteArray& tag = {});
/// sluice:<run>:<rule + 1>: or, with a tag, sluice:<run>:{<tag>}:<rule + 1>:. The client's key is appended to it.
QByteArray buildRulePrefix(const QByteArray& run, std::size_t rule, const QByteArray& tag = {});

/// On a cluster, keys are distributed over this many hash tags with evenly spaced slots. The tags do not depend on the
/// topology, so processes that share a run always agree on them.
constexpr std::size_t hashTagCount = 64;
QByteArray getHashTag(std::size_t index);
std::size_t computeHashTagIndex(std::string_view client);

} // namespace sluice::redis_limiter
