#include "core/redis_limiter/run_keys.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/redis/command_allowlist.h"
#include "core/redis/hash_slots.h"

#include <QList>
#include <QRandomGenerator>

#include <algorithm>

namespace sluice::redis_limiter {
namespace {

bool isValidRunName(const QByteArray& run)
{
    const auto isAllowed = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_'
            || c == '.';
    };
    return !run.isEmpty() && run.size() <= 64 && std::ranges::all_of(run, isAllowed);
}

QByteArray generateRandomSuffix()
{
    return QByteArray::number(QRandomGenerator::system()->generate64(), 36).right(8);
}

QByteArray buildRunPrefix(const QByteArray& run)
{
    return redis::ownKeyPrefix + run + ':';
}

} // namespace

QByteArray getClockName(RunClock clock)
{
    return clock == RunClock::Server ? "server" : "replayed";
}

QByteArray generateRunName(const QByteArray& prefix)
{
    return prefix + '-' + generateRandomSuffix();
}

void validateRunName(const QByteArray& run)
{
    if (!isValidRunName(run))
        throw InputError(formatMessage("The run name %1 must be 1 to 64 letters, digits, dots, dashes or underscores.",
                                       quoteText(run.toStdString())));
}

QByteArray buildMetaKey(const QByteArray& run)
{
    return buildRunPrefix(run) + "meta";
}

QByteArray generateSequenceKey(const QByteArray& run, const QByteArray& tag)
{
    return buildRunPrefix(run) + "turn:" + generateRandomSuffix() + (tag.isEmpty() ? tag : '{' + tag + '}');
}

QByteArray buildRulePrefix(const QByteArray& run, std::size_t rule, const QByteArray& tag)
{
    return buildRunPrefix(run) + (tag.isEmpty() ? tag : '{' + tag + "}:") + QByteArray::number(rule + 1) + ':';
}

QByteArray getHashTag(std::size_t index)
{
    constexpr std::size_t spacing = redis::slotCount / hashTagCount;
    return redis::findTagForSlot(static_cast<std::uint16_t>(index * spacing + spacing / 2));
}

std::size_t computeHashTagIndex(std::string_view client)
{
    return redis::computeCrc16({client.data(), std::ssize(client)}) % hashTagCount;
}

} // namespace sluice::redis_limiter
