#include "tests/support/proxy.h"

#include "tests/support/server.h"

#include <QTcpSocket>

namespace sluice::testing {

class Proxy::Link : public QObject {
public:
    Link(Proxy& proxy, QTcpSocket* client, quint16 targetPort)
        : QObject(&proxy)
        , m_proxy(proxy)
        , m_client(client)
        , m_forwardLimit(proxy.m_forwardLimit)
    {
        m_client->setParent(this);
        m_server.connectToHost(QHostAddress::LocalHost, targetPort);
        connect(m_client, &QTcpSocket::readyRead, this, [this] {
            const QByteArray bytes = m_client->readAll();
            m_proxy.receivedBytes += bytes;
            m_sent += bytes;
            forwardRequests();
        });
        connect(&m_server, &QTcpSocket::connected, this, &Link::forwardRequests);
        connect(&m_server, &QTcpSocket::readyRead, this, &Link::forwardReplies);
        for (const QTcpSocket* socket : {m_client, &m_server})
            connect(socket, &QTcpSocket::errorOccurred, this, &Link::closeSockets);
    }

    void resumeForwarding()
    {
        m_forwardLimit = nullptr;
        forwardRequests();
    }

    void closeSockets()
    {
        m_client->disconnectFromHost();
        m_server.disconnectFromHost();
    }

private:
    void forwardRequests()
    {
        if (m_server.state() != QTcpSocket::ConnectedState)
            return;
        const qsizetype limit = m_forwardLimit ? m_forwardLimit(m_sent) : -1;
        const bool held = limit >= 0 && limit < m_sent.size();
        if (held && !std::exchange(m_isHeld, true))
            ++m_proxy.m_heldCount;
        const QByteArray bytes = m_sent.left(held ? limit : m_sent.size()).mid(m_forwardedBytes);
        m_forwardedBytes += bytes.size();
        if (bytes.isEmpty() || m_client->state() != QTcpSocket::ConnectedState)
            return;
        if (m_proxy.m_mode == Mode::ReplyWithHttp)
            m_client->write("HTTP/1.1 400 Bad Request\r\n\r\n");
        else if (m_proxy.m_mode != Mode::Silent)
            m_server.write(bytes);
    }

    void forwardReplies()
    {
        const QByteArray bytes = m_server.readAll();
        if (m_client->state() != QTcpSocket::ConnectedState)
            return;
        if (m_proxy.m_mode == Mode::Relay) {
            m_client->write(bytes);
        } else if (m_proxy.m_mode == Mode::TruncateReplies) {
            m_client->write(bytes.left(std::clamp<qsizetype>(bytes.size() - 3, 0, 100)));
            closeSockets();
        }
    }

    Proxy& m_proxy;
    QTcpSocket* m_client;
    QTcpSocket m_server;
    ForwardLimit m_forwardLimit;
    QByteArray m_sent;
    qsizetype m_forwardedBytes = 0;
    bool m_isHeld = false;
};

Proxy::Proxy(quint16 targetPort)
{
    if (!listen(QHostAddress::LocalHost, findFreePort()))
        qFatal("The proxy cannot listen: %s", qPrintable(errorString()));
    connect(this, &QTcpServer::newConnection, this,
            [this, targetPort] { m_links << new Link(*this, nextPendingConnection(), targetPort); });
}

QString Proxy::getAddress() const
{
    return formatLoopback(serverPort());
}

void Proxy::dropConnections()
{
    for (Link* link : std::as_const(m_links))
        link->closeSockets();
}

void Proxy::resumeForwarding()
{
    m_forwardLimit = nullptr;
    for (Link* link : std::as_const(m_links))
        link->resumeForwarding();
}

} // namespace sluice::testing
