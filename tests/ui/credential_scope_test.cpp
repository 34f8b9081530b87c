#include "tests/ui/window_fixture.h"
#include "ui/shell/profile_dialog.h"

#include <QAbstractButton>
#include <QLineEdit>
#include <QSettings>

namespace sluice::testing {
namespace {

class CredentialScopeTest : public QObject {
    Q_OBJECT

    const QByteArray m_traffic = "time,key\n10,ann\n";
    TemporaryDirectory m_directory;

    static QString getStatus(const WindowFixture& fixture)
    {
        return fixture.findWidget<QAbstractButton>("serverStatus")->text();
    }
    static QString getField(const WindowFixture& fixture, const QString& name)
    {
        return fixture.findWidget<QLineEdit>(name)->text();
    }
    static std::size_t countFailedLogins(Server& server) { return server.runCommand({"ACL", "LOG"}).items.size(); }

    static void waitForAttempt(const WindowFixture& fixture)
    {
        waitUntil([&] { return !getStatus(fixture).startsWith("Connecting"); });
    }

    static void submitPassword(WindowFixture& fixture, const QString& password)
    {
        fixture.typeText("serverPassword", password);
        QTest::keyClick(fixture.findWidget<QLineEdit>("serverPassword"), Qt::Key_Return);
        waitForAttempt(fixture);
    }

    static Server startServer(const QByteArray& password) { return Server({"--requirepass", password}, password); }

private slots:
    void initTestCase()
    {
#ifndef Q_OS_LINUX
        QSKIP("The user's keychain can be disconnected only on Linux.");
#endif
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + m_directory.filePath("no-bus").toUtf8());
    }

    void cleanup()
    {
        qunsetenv("REDISCLI_AUTH");
        QFile::remove(ui::getProfilesPath());
        QSettings().remove("profile");
        QSettings().remove("server");
    }

    void passwordGoesToLaunchServer()
    {
        Server previous = startServer("a");
        const Server launched = startServer("b");
        redis::saveProfile(ui::getProfilesPath(), {"1", "previous", {}, previous.getUrl()});
        QSettings().setValue("profile", "1");
        WindowFixture fixture(ui::LaunchOptions{.redisUrl = launched.getUrl()});
        waitForAttempt(fixture);
        VERIFY_CONTAINS(fixture.getLabelText("serverError"), "a password is required");
        QCOMPARE(getField(fixture, "serverAddress"), launched.getUrl());
        submitPassword(fixture, "b");
        VERIFY_CONTAINS(getStatus(fixture), "read-only");
        QCOMPARE(countFailedLogins(previous), 0U);
    }

    void invalidLaunchUrlClearsAddress()
    {
        const WindowFixture fixture(ui::LaunchOptions{.redisUrl = "redis://secret@localhost:99999"});
        VERIFY_CONTAINS(fixture.getLabelText("serverError"), "port from 1 to 65535");
        QCOMPARE(getField(fixture, "serverAddress"), "");
    }

    void typedPasswordIsClearedWithAddress()
    {
        const Server first = startServer("a");
        Server second = startServer("b");
        WindowFixture fixture(m_traffic);
        fixture.connectTo(first.getUrl());
        submitPassword(fixture, "mistyped");
        fixture.clickButton("serverDetails");
        QCOMPARE(getField(fixture, "endpointPassword"), "mistyped");
        fixture.typeText("endpointAddress", second.getEndpoint().socketPath);
        QCOMPARE(getField(fixture, "endpointPassword"), "");
        fixture.clickButton("profileCancel");
        fixture.connectTo(second.getUrl());
        VERIFY_CONTAINS(fixture.getLabelText("serverError"), "a password is required");
        QCOMPARE(countFailedLogins(second), 0U);
    }

    void editingAddressCancelsPendingAttempt()
    {
        const Server server;
        server.setPaused(true);
        WindowFixture fixture(ui::LaunchOptions{.redisUrl = server.getUrl()});
        fixture.clickButton("serverStatus");
        fixture.typeText("serverAddress", "unix:///");
        VERIFY_CONTAINS(getStatus(fixture), "No server");
        QCOMPARE(fixture.getLabelText("serverError"), "");
    }

    void editingSavedAddressDiscardsPassword()
    {
        const Server first = startServer("a");
        Server second = startServer("b");
        redis::saveProfile(ui::getProfilesPath(),
                           {"1", "prod", {}, first.getUrl(), redis::ServerProfile::PasswordSource::Keychain});
        WindowFixture fixture(ui::LaunchOptions{.redisUrl = first.getUrl()});
        waitForAttempt(fixture);
        submitPassword(fixture, "a");
        waitUntil([&] { return fixture.getLabelText("serverNotice").contains("was not saved"); });

        fixture.clickButton("serverDetails");
        fixture.typeText("endpointDatabase", "1");
        fixture.clickButton("profileSave");
        QCOMPARE(redis::readProfiles(ui::getProfilesPath()).at(0).id, "1");
        QCOMPARE(fixture.findWidget<QLineEdit>("serverPassword")->placeholderText(), "Cached until exit");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);

        fixture.clickButton("serverDetails");
        fixture.typeText("endpointAddress", second.getEndpoint().socketPath);
        fixture.clickButton("profileConnect");
        waitUntil([&] {
            return fixture.getLabelText("serverNotice").contains("Type the password")
                || !fixture.getLabelText("serverError").isEmpty();
        });
        QCOMPARE(countFailedLogins(second), 0U);
        QCOMPARE(redis::readProfiles(ui::getProfilesPath()).size(), 1);
        QVERIFY(redis::readProfiles(ui::getProfilesPath()).at(0).id != "1");
    }

    void environmentPasswordAppliesToOneServer()
    {
        const Server first = startServer("a");
        Server second = startServer("b");
        qputenv("REDISCLI_AUTH", "a");
        WindowFixture fixture(ui::LaunchOptions{.redisUrl = first.getUrl()});
        waitForAttempt(fixture);
        VERIFY_CONTAINS(getStatus(fixture), "read-only");
        fixture.connectTo(second.getUrl());
        VERIFY_CONTAINS(fixture.getLabelText("serverError"), "a password is required");
        QCOMPARE(countFailedLogins(second), 0U);
        fixture.connectTo(first.getUrl() + "?db=1");
        QCOMPARE(fixture.getLabelText("serverError"), "");
    }

    void reconnectPromptShowsItsOwnServer()
    {
        Server first;
        Server second = startServer("b");
        WindowFixture fixture(m_traffic);
        fixture.connectTo(first.getUrl());
        fixture.connectTo(second.getUrl());
        fixture.clickButton("serverStatus");
        first.runCommand({"CONFIG", "SET", "requirepass", "rotated"});
        first.runCommand({"CLIENT", "KILL", "TYPE", "normal"});
        waitUntil([&] { return getStatus(fixture).contains("reconnecting"); });
        fixture.clickButton("serverStatus");
        submitPassword(fixture, "rotated");
        VERIFY_CONTAINS(getStatus(fixture), "read-only");
        QCOMPARE(countFailedLogins(second), 0U);
    }

    void sentinelAddressesAndTlsArePartOfScope()
    {
        const auto getScope = [](const QString& url) { return redis::Endpoint::parse(url).getCredentialScope(); };
        const QString scope = getScope("rediss+sentinel://one/main");
        QCOMPARE(getScope("valkeys+sentinel://pw@one:26379/main/2?cert=c.pem"), scope);
        for (const QString url :
             {"rediss+sentinel://two/main", "rediss+sentinel://one/other", "redis+sentinel://one/main",
              "rediss+sentinel://one/main?verify=no", "rediss+sentinel://one/main?map=a:1=b:2"})
            QVERIFY2(getScope(url) != scope, qPrintable(url));
    }

    void userInOldSettingIsNotPassword()
    {
        QSettings().setValue("server", "redis://ann@localhost:1");
        QCOMPARE(getField(WindowFixture(m_traffic), "serverAddress"), "redis://ann:@localhost:1");
    }
};

SLUICE_TEST(CredentialScopeTest);

} // namespace
} // namespace sluice::testing

#include "credential_scope_test.moc"
