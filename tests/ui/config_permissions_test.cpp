#include "core/redis/server_profile.h"
#include "core/storage/versioned_json.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <QScopeGuard>
#include <QSettings>

#include <sys/stat.h>

namespace sluice::testing {
namespace {

class ConfigPermissionsTest : public QObject {
    Q_OBJECT

    static unsigned getMode(const QString& path)
    {
        struct stat status = {};
        return stat(qPrintable(path), &status) == 0 ? status.st_mode & 0777U : 0;
    }

private slots:
    void configFilesAreOwnerOnly()
    {
        const TemporaryDirectory scratch;
        const auto restore = qScopeGuard([directory = qgetenv("XDG_CONFIG_HOME"), mask = umask(022)] {
            qputenv("XDG_CONFIG_HOME", directory);
            umask(mask);
        });
        qputenv("XDG_CONFIG_HOME", scratch.path().toUtf8());
        QCOMPARE(runProgram(getProgramPath("sluice"), {"--screenshot", scratch.filePath("window.png")}).exitCode, 0);
        QSettings settings(storage::getSettingsPath("sluice.conf"), QSettings::IniFormat);
        settings.setValue("view", "tune");
        settings.sync();
        redis::saveProfile(storage::getSettingsPath("servers.json"), {"1", "staging", {}, "cache"});
        storage::writeFileAtomically(scratch.filePath("sluice-report.html"), "text", "report");

        QCOMPARE(getMode(storage::getSettingsPath("sluice.conf")), 0600U);
        QCOMPARE(getMode(storage::getSettingsPath("servers.json")), 0600U);
        QCOMPARE(getMode(storage::getSettingsPath({})), 0700U);
        QCOMPARE(getMode(scratch.filePath("sluice-report.html")), 0644U);
    }
};

SLUICE_TEST(ConfigPermissionsTest);

} // namespace
} // namespace sluice::testing

#include "config_permissions_test.moc"
