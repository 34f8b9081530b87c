#pragma once

#include <QTcpServer>

namespace sluice::testing {

/// A TCP proxy between loopback ports, with fault injection.
class Proxy : public QTcpServer {
public:
    enum class Mode : std::uint8_t {
        Relay,
        /// Closes each connection in the middle of a reply.
        TruncateReplies,
        /// Accepts connections and bytes, and never replies.
        Silent,
        ReplyWithHttp,
    };
    /// Receives all bytes that a client has sent. Returns how many may be forwarded, or -1 for all.
    using ForwardLimit = std::function<qsizetype(const QByteArray& sent)>;

    explicit Proxy(quint16 targetPort);

    [[nodiscard]] QString getAddress() const;
    void setMode(Mode mode) { m_mode = mode; }
    void dropConnections();
    /// Applies to new connections, until resumeForwarding().
    void setForwardLimit(ForwardLimit limit) { m_forwardLimit = std::move(limit); }
    /// The number of connections that have reached the forward limit.
    [[nodiscard]] int getHeldCount() const { return m_heldCount; }
    void resumeForwarding();

    /// All bytes that clients have sent.
    QByteArray receivedBytes;

private:
    class Link;

    Mode m_mode = Mode::Relay;
    ForwardLimit m_forwardLimit;
    int m_heldCount = 0;
    QList<Link*> m_links;
};

} // namespace sluice::testing
