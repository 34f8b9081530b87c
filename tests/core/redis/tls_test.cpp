#include "tests/support/certificates.h"
#include "tests/support/proxy.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

using namespace redis;
using namespace std::chrono_literals;

class TlsTest : public QObject {
    Q_OBJECT

    Certificates m_files;
    quint16 m_port = 0;
    quint16 m_plainPort = 0;
    std::unique_ptr<Server> m_server;

    [[nodiscard]] QString getPath(const QString& name) const { return m_files.filePath(name); }
    [[nodiscard]] QString getCaOption() const { return "?ca=" + getPath("ca.pem"); }
    [[nodiscard]] QString getUrl() const
    {
        return "rediss://" + formatLoopback(m_port) + getCaOption() + "&name=cache.test";
    }

private slots:
    void initTestCase()
    {
        m_files.issueCertificate("stranger", Certificates::Signer::Self);
        m_files.issueCertificate("cache.test");
        m_files.issueCertificate("ann");
        m_files.issueCertificate("bob", Certificates::Signer::Ca, "rsa:2048");
        m_port = findFreePort();
        m_plainPort = findFreePort();
        m_server =
            std::make_unique<Server>(makePortSettings(m_plainPort) + m_files.getTlsSettings(m_port, "cache.test"));
        m_server->runCommand({"SET", "k", "v"});
    }

    void init() { m_server->runCommand({"CONFIG", "SET", "tls-auth-clients", "no"}); }

    void trustsPrivateCaOnlyIfConfigured()
    {
        QCOMPARE(sendCommand(*connectClient(getUrl()), {"GET", "k"}).text, "v");
        const QString urlWithName = "rediss://" + formatLoopback(m_port) + "?name=cache.test";
        VERIFY_CONTAINS(getConnectError(urlWithName), "(TLS certificate): it is not trusted");
        VERIFY_CONTAINS(getConnectError(urlWithName + "&ca=" + getPath("stranger.pem")), "it is not trusted");
        VERIFY_CONTAINS(connectClient(urlWithName + "&verify=no")->getWarnings().join(' '), "not verified");
    }

    void rejectsHostNameMismatch()
    {
        VERIFY_CONTAINS(getConnectError("rediss://" + formatLoopback(m_port) + getCaOption()),
                        "(TLS certificate): it is issued for 'cache.test', not '127.0.0.1'");
        VERIFY_CONTAINS(getConnectError(getUrl().replace("name=cache", "name=other")), "not 'other.test'");
    }

    void sendsSniThroughForwardedPort()
    {
        Proxy tunnel(m_port);
        const QString local = tunnel.getAddress();
        for (const QString& address :
             QStringList{local + getCaOption() + "&name=cache.test",
                         "cache.test:6380" + getCaOption() + "&map=cache.test:6380=" + local}) {
            tunnel.receivedBytes.clear();
            QCOMPARE(sendCommand(*connectClient("rediss://" + address), {"GET", "k"}).text, "v");
            // The server_name extension: a host name, ten bytes long.
            QVERIFY(tunnel.receivedBytes.contains(QByteArray("\0\0\x0A", 3) + "cache.test"));
            QVERIFY(!tunnel.receivedBytes.contains("PING"));
        }
    }

    void presentsAClientCertificate()
    {
        m_server->runCommand({"CONFIG", "SET", "tls-auth-clients", "yes"});
        const auto makeClientUrl = [this](const QString& name) {
            return getUrl() + "&cert=" + getPath(name + ".pem") + "&key=" + getPath(name + ".key");
        };
        QCOMPARE(getConnectError(makeClientUrl("ann")), "");
        QCOMPARE(getConnectError(makeClientUrl("bob")), "");
        const QString both =
            m_files.writeFile("both.pem", readFileContents(getPath("ann.pem")) + readFileContents(getPath("ann.key")));
        QCOMPARE(getConnectError(getUrl() + "&cert=" + both), "");
        VERIFY_CONTAINS(getConnectError(getUrl()), "may require a client certificate");
        VERIFY_CONTAINS(getConnectError(makeClientUrl("stranger")), "may have rejected the client certificate");
        VERIFY_CONTAINS(getConnectError(makeClientUrl("ann").replace("ann.key", "stranger.key")), "(TLS)");
    }

    void reportsInvalidPemFile()
    {
        VERIFY_CONTAINS(getConnectError(getUrl().replace("ca.pem", "absent.pem")),
                        "cannot read " + getPath("absent.pem"));
        VERIFY_CONTAINS(getConnectError(getUrl().replace("ca.pem", "ca.key")), "ca.key contains no PEM certificate");
        VERIFY_CONTAINS(getConnectError(getUrl() + "&cert=" + getPath("ann.pem")),
                        "ann.pem contains no RSA or EC private key");
    }

    void distinguishesLoginErrorFromTlsError()
    {
        const QString errorMessage = getConnectError(getUrl().replace("://", "://ann:marker@"));
        VERIFY_CONTAINS(errorMessage, "(login): authentication failed");
        QVERIFY(!errorMessage.contains("marker"));
    }

    void suggestsOtherUrlScheme()
    {
        VERIFY_CONTAINS(getConnectError(formatLoopback(m_port)), "start the address with rediss://");
        // Redis may treat the handshake as an incomplete command and wait, so use a short timeout.
        Client client(Endpoint::parse("rediss://" + formatLoopback(m_plainPort) + getCaOption()), AccessMode::ReadOnly,
                      1s);
        VERIFY_CONTAINS(waitForConnection(client), "start the address with redis://");
    }
};

SLUICE_TEST(TlsTest);

} // namespace
} // namespace sluice::testing

#include "tls_test.moc"
