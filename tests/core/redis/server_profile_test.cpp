#include "core/redis/endpoint.h"
#include "core/redis/server_profile.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

using namespace redis;

class ServerProfileTest : public QObject {
    Q_OBJECT
private slots:
    void version1IsMigratedToVersion2()
    {
        const QString fixture = getDataPath("servers/version-1.json");
        const QList<ServerProfile> profiles = readProfiles(fixture);
        QCOMPARE(profiles.size(), 2);
        QCOMPARE(profiles[0].colour, "red");
        QCOMPARE(profiles[1].passwordSource, ServerProfile::PasswordSource::Prompt);
        const TemporaryDirectory directory;
        const QString path = directory.filePath("new/servers.json");
        saveProfile(path, profiles[1]);
        saveProfile(path, profiles[0]);
        QCOMPARE(readFileContents(path), readFileContents(getDataPath("servers/version-2.json")));
        QVERIFY(readProfiles(path) == profiles);
        QCOMPARE(Endpoint::parse(profiles[0].url).user, "oncall");
        VERIFY_CONTAINS(captureInputError([&] { saveProfile(path, {"other", "staging", {}, "cache"}); }), "already");
        removeProfile(path, profiles[0].id);
        QVERIFY(readProfiles(path) == profiles.mid(1));
    }

    void passwordInUrlIsNotSaved()
    {
        const TemporaryDirectory directory;
        saveProfile(directory.filePath("s.json"),
                    {"1", "a", {}, "redis+sentinel://ann:marker@one/s?sentinel-password=marker"});
        saveProfile(directory.filePath("s.json"), {"2", "b", {}, "redis://marker@cache"});
        QVERIFY(!readFileContents(directory.filePath("s.json")).contains("marker"));
    }

    void corruptOrNewerFileIsReportedAndUnchanged()
    {
        const TemporaryDirectory directory;
        const QByteArray valid = readFileContents(getDataPath("servers/version-1.json"));
        for (const auto& [bytes, expectedError] :
             {std::pair(valid.left(200), "not valid JSON"),
              {"", "the file is empty"},
              {"[]", "not a Sluice list of servers"},
              {QByteArray(valid).replace("version\": 1", "version\": 3"), "newer Sluice"},
              {QByteArray(valid).replace("\"red\"", "\"plaid\""), "unknown colour"},
              {QByteArray(valid).replace("rediss:", "http:"), "not 'http://'"}}) {
            const QString path = directory.writeFile("servers.json", bytes);
            const QString message = captureInputError([&] { saveProfile(path, {"1", "a", {}, "cache"}); });
            VERIFY_CONTAINS(message, expectedError);
            VERIFY_CONTAINS(message, path);
            QCOMPARE(readFileContents(path), bytes);
        }
    }
};

SLUICE_TEST(ServerProfileTest);

} // namespace
} // namespace sluice::testing

#include "server_profile_test.moc"
