#include "core/redis/protocol.h"

#include "core/base/text.h"

#include <hiredis/hiredis.h>

#include <QObject>

#include <charconv>

namespace sluice::redis {
namespace {

constexpr qsizetype maxReplyBytes = qsizetype{64} << 20;
/// hiredis rescans an incomplete line from its start whenever more bytes arrive.
constexpr std::size_t maxLineBytes = std::size_t{64} << 10;
constexpr long long maxElements = 1'000'000;
constexpr int maxNestingDepth = 6;

const redisReplyObjectFunctions& getDefaultFunctions()
{
    static const redisReplyObjectFunctions functions = [] {
        const std::unique_ptr<redisReader, void (*)(redisReader*)> reader(redisReaderCreate(), redisReaderFree);
        return *reader->fn;
    }();
    return functions;
}

/// hiredis allocates an array as soon as it reads the header, and only some versions limit nesting.
/// The count's type differs between versions.
template <class Count> void* createBoundedArray(const redisReadTask* task, Count elements)
{
    int depth = 0;
    for (const redisReadTask* outer = task; outer != nullptr; outer = outer->parent)
        ++depth;
    auto& declared = *static_cast<long long*>(task->privdata);
    declared = (depth == 1 ? 0 : declared) + static_cast<long long>(elements);
    const bool bounded = depth <= maxNestingDepth && declared <= maxElements;
    return bounded ? getDefaultFunctions().createArray(task, elements) : nullptr;
}

void convertReply(const redisReply& raw, Reply& reply)
{
    const bool isText = raw.type == REDIS_REPLY_STRING || raw.type == REDIS_REPLY_STATUS;
    reply.type = isText                   ? Reply::Type::Text
        : raw.type == REDIS_REPLY_INTEGER ? Reply::Type::Integer
        : raw.type == REDIS_REPLY_ARRAY   ? Reply::Type::Array
        : raw.type == REDIS_REPLY_ERROR   ? Reply::Type::Error
                                          : Reply::Type::Nil;
    reply.integer = raw.integer;
    if (isText || raw.type == REDIS_REPLY_ERROR)
        reply.text = QByteArray(raw.str, static_cast<qsizetype>(raw.len));
    else
        reply.text.clear();
    reply.items.resize(raw.elements);
    for (std::size_t index = 0; index < raw.elements; ++index)
        convertReply(*raw.element[index], reply.items[index]);
}

/// A type byte, up to 20 digits, and CRLF.
constexpr std::size_t maxHeaderBytes = 1 + 20 + 2;

char* writeLineEnd(char* out)
{
    return std::copy_n("\r\n", 2, out);
}

char* writeHeader(char* out, char typeByte, qsizetype number)
{
    *out = typeByte;
    return writeLineEnd(std::to_chars(out + 1, out + maxHeaderBytes, number).ptr);
}

/// hiredis's formatter allocates for every command, which would dominate the cost of sending.
template <class Bytes> void appendCommand(const Command& command, Bytes& bytes)
{
    using Size = decltype(bytes.size());
    const Size start = bytes.size();
    auto maxSize = static_cast<Size>(command.size()) * Size{maxHeaderBytes + 2} + Size{maxHeaderBytes};
    for (const QByteArray& argument : command)
        maxSize += static_cast<Size>(argument.size());
    bytes.resize(start + maxSize);
    char* out = writeHeader(bytes.data() + start, '*', std::ssize(command));
    for (const QByteArray& argument : command)
        out = writeLineEnd(std::copy_n(argument.constData(), argument.size(), writeHeader(out, '$', argument.size())));
    bytes.resize(static_cast<Size>(out - bytes.data()));
}

} // namespace

QString Reply::getErrorMessage() const
{
    const QString sanitized = QString::fromStdString(sanitizeText(text.left(400).toStdString()));
    return type == Type::Lost ? sanitized : QObject::tr("Redis replied: %1").arg(sanitized);
}

std::optional<std::int64_t> Reply::parseTime() const
{
    if (items.size() != 2)
        return std::nullopt;
    return std::int64_t{items[0].text.toUInt()} * 1'000'000 + items[1].text.toUInt();
}

QByteArray Reply::findField(const char* name) const
{
    const auto found = std::ranges::find(items, QByteArray(name), &Reply::text);
    return items.end() - found > 1 ? found[1].text : QByteArray();
}

QByteArray encodeCommand(const Command& command)
{
    QByteArray bytes;
    appendCommand(command, bytes);
    return bytes;
}

void encodeCommand(const Command& command, std::string& bytes)
{
    appendCommand(command, bytes);
}

ReplyReader::ReplyReader()
    : m_reader(redisReaderCreate(), redisReaderFree)
{
    static redisReplyObjectFunctions bounded = [] {
        redisReplyObjectFunctions functions = getDefaultFunctions();
        functions.createArray = createBoundedArray;
        return functions;
    }();
    m_reader->fn = &bounded;
    m_reader->privdata = &m_elementCount;
}

bool ReplyReader::isInLongLine() const
{
    const std::string_view unread(m_reader->buf + m_reader->pos, m_reader->len - m_reader->pos);
    return unread.size() > maxLineBytes && !unread.substr(0, maxLineBytes).contains("\r\n");
}

void ReplyReader::feedBytes(QByteArrayView bytes)
{
    m_bytesWithoutReply += bytes.size();
    redisReaderFeed(m_reader.get(), bytes.constData(), static_cast<std::size_t>(bytes.size()));
}

bool ReplyReader::readNext(Reply& reply)
{
    void* raw = nullptr;
    const bool failed = redisReaderGetReply(m_reader.get(), &raw) != REDIS_OK;
    if (failed && m_reader->err == REDIS_ERR_PROTOCOL)
        m_errorMessage = QObject::tr("it does not speak the Redis protocol");
    else if (failed || (raw == nullptr && (m_bytesWithoutReply > maxReplyBytes || isInLongLine())))
        m_errorMessage = QObject::tr(
            "the reply is too large or too deeply nested (the maximum is 64 MiB, 1,000,000 elements and 6 levels)");
    if (raw == nullptr)
        return false;
    m_bytesWithoutReply = 0;
    const std::unique_ptr<void, void (*)(void*)> owner(raw, freeReplyObject);
    convertReply(*static_cast<const redisReply*>(raw), reply);
    return true;
}

} // namespace sluice::redis
