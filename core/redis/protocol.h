#pragma once

#include <QByteArray>
#include <QString>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct redisReader;

namespace sluice::redis {

/// A command's name and arguments, as bytes.
using Command = std::vector<QByteArray>;

struct Reply {
    enum class Type : std::uint8_t {
        Nil,
        Integer,
        Text,
        Array,
        /// The server returned an error.
        Error,
        /// The command was not sent, or its result is unknown. In both cases it is never resent.
        Lost,
    };

    Type type = Type::Nil;
    std::int64_t integer = 0;
    QByteArray text;
    std::vector<Reply> items;

    static Reply makeLost(const QString& reason) { return {.type = Type::Lost, .text = reason.toUtf8()}; }
    [[nodiscard]] bool isFailure() const { return type == Type::Error || type == Type::Lost; }
    [[nodiscard]] bool isError(const char* code) const { return type == Type::Error && text.startsWith(code); }
    /// Retrying cannot succeed. Other errors, such as LOADING and BUSY, are transient.
    [[nodiscard]] bool isPermanentError() const { return isError("NOPERM") || isError("ERR"); }
    /// The ACL allows the command but not the key. It matches a phrase, because other NOPERM errors quote the user
    /// name, which may be any single word.
    [[nodiscard]] bool isKeyDenied() const { return isError("NOPERM") && text.contains(" to access "); }
    /// Sanitized for display.
    [[nodiscard]] QString getErrorMessage() const;
    /// Converts a reply to TIME to microseconds.
    [[nodiscard]] std::optional<std::int64_t> parseTime() const;
    /// The value of the field `name` in a reply to HELLO, or empty.
    [[nodiscard]] QByteArray findField(const char* name) const;
};

using ReplyHandler = std::function<void(const Reply&)>;

QByteArray encodeCommand(const Command& command);
/// Appends to `bytes`, and does not allocate if it has enough capacity.
void encodeCommand(const Command& command, std::string& bytes);

/// Parses a byte stream into RESP2 replies of bounded size.
class ReplyReader {
public:
    ReplyReader();
    ReplyReader(const ReplyReader&) = delete;

    void feedBytes(QByteArrayView bytes);
    /// Returns false if no complete reply is buffered, and always after an error. Reuses the memory of `reply`.
    bool readNext(Reply& reply);
    [[nodiscard]] const QString& getErrorMessage() const { return m_errorMessage; }

private:
    [[nodiscard]] bool isInLongLine() const;

    std::unique_ptr<redisReader, void (*)(redisReader*)> m_reader;
    qsizetype m_bytesWithoutReply = 0;
    /// The total declared by the array headers of the current reply.
    long long m_elementCount = 0;
    QString m_errorMessage;
};

} // namespace sluice::redis
