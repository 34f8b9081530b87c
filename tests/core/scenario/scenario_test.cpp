#include "core/scenario/scenario.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <QDir>

namespace sluice::testing {
namespace {

class ScenarioTest : public QObject {
    Q_OBJECT

    const QString m_fixturePath = getDataPath("scenarios/version-1.sluice");

private slots:
    void readsEveryVersion1Field()
    {
        const scenario::Scenario expected{
            {.files = {getDataPath("traffic/combined.log")},
             .import = {.key = "client+route", .ipv6Prefix = "64", .where = "status!=5xx"},
             .retry = "backoff tries=2"},
            {Policy::parse("token-bucket rate=10/s burst=20"), Policy::parse("sliding-log limit=1 window=1m")},
            {{"max-rejected", "1%"}},
            scenario::Scenario::ViewState{"0123456789abcdef", 1'772'359'199 * second, 1'772'359'219 * second,
                                          1'772'359'202 * second, 1}};
        QVERIFY(scenario::readScenario(m_fixturePath) == expected);
    }

    void everySettingRoundTrips()
    {
        const TemporaryDirectory temporaryDirectory;
        scenario::Scenario scenario = scenario::readScenario(m_fixturePath);
        scenario.traffic.follow = true;
        for (const traffic::ImportSetting& setting : traffic::getImportSettings())
            scenario.traffic.import.*setting.value = "\"é\\ " + setting.name;
        scenario::writeScenario(scenario, temporaryDirectory.filePath("a.sluice"));
        QVERIFY(scenario::readScenario(temporaryDirectory.filePath("a.sluice")) == scenario);
        QCOMPARE(QDir(temporaryDirectory.path()).entryList(QDir::Files), QStringList("a.sluice"));
        VERIFY_CONTAINS(captureInputError(
                            [&] { scenario::writeScenario(scenario, temporaryDirectory.filePath("absent/a.sluice")); }),
                        "Cannot save");
    }

    void readsManuallyEditedFile()
    {
        const TemporaryDirectory temporaryDirectory;
        const QString path = temporaryDirectory.writeFile(
            "a.sluice",
            "\xEF\xBB\xBF{\"Format\": \"sluice-scenario\", \"version\": \"1\",\r\n\"Traffic\": "
            "{\"files\": \"a.log\", \"hops\": 2}, \"policies\": \"nginx rate=1r/s\"}\r\n");
        QCOMPARE(scenario::readScenario(path).traffic.files, QStringList(temporaryDirectory.filePath("a.log")));
        QCOMPARE(scenario::readScenario(path).traffic.import.hops, "2");
    }

    void reportsInvalidContent()
    {
        const TemporaryDirectory temporaryDirectory;
        for (const auto& [validText, invalidText, message] :
             {std::tuple("\"version\": 1", "\"version\": 2", "format version 2, from a newer Sluice"),
              {"\"where\"", "\"were\"", "Did you mean 'where'?"},
              {"burst=20", "burst=0", "Try burst=1"},
              {"\"64\",", "\"64\"", "on line 8"},
              {"\"key\":", "\"follow\": \"always\", \"key\":", "'always' is neither true nor false"},
              {"\"key\":", "\"Key\": \"user\", \"key\":", "'key' is given twice"},
              {"sluice-scenario", "other", "not a Sluice scenario"}})
            VERIFY_CONTAINS(
                captureInputError([&, text = readFileContents(m_fixturePath).replace(validText, invalidText)] {
                    scenario::readScenario(temporaryDirectory.writeFile("bad.sluice", text));
                }),
                message);
    }

    void findsOrRelinksMovedFiles()
    {
        const TemporaryDirectory temporaryDirectory;
        QDir directory(temporaryDirectory.path());
        QVERIFY(directory.mkdir("old") && directory.mkdir("logs"));
        scenario::writeScenario(
            {{{temporaryDirectory.writeFile("old/a.log", "a"), temporaryDirectory.writeFile("old/b.log", "b")}},
             {Policy::parse("nginx rate=1r/s")},
             {},
             {}},
            temporaryDirectory.filePath("old/s.sluice"));
        QVERIFY(directory.rename("old", "new"));
        QCOMPARE(scenario::findMissingFile(scenario::readScenario(temporaryDirectory.filePath("new/s.sluice")).traffic),
                 "");
        QVERIFY(directory.rename("new/a.log", "logs/renamed.log") && directory.rename("new/b.log", "logs/b.log"));
        const scenario::TrafficSource brokenSource =
            scenario::readScenario(temporaryDirectory.filePath("new/s.sluice")).traffic;
        QCOMPARE(scenario::findMissingFile(brokenSource), temporaryDirectory.filePath("old/a.log"));
        QCOMPARE(
            scenario::relinkMissingFiles(brokenSource, temporaryDirectory.filePath("logs/renamed.log")).files,
            (QStringList{temporaryDirectory.filePath("logs/renamed.log"), temporaryDirectory.filePath("logs/b.log")}));
    }
};

SLUICE_TEST(ScenarioTest);

} // namespace
} // namespace sluice::testing

#include "scenario_test.moc"
