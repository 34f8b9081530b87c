#include "core/secrets/masking.h"
#include "tests/ui/window_fixture.h"

#include <QAction>

namespace sluice::testing {
namespace {

class SecretsViewTest : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { secrets::setSecretsShown(false); }

    void keyListMasksSearchesAndShowsCredentials()
    {
        const QString secret = "sk-live-Zx81kQw0pLm3Vt7YbN52";
        WindowFixture fixture("time_us,key\n1,alice\n2," + secret.toUtf8() + '\n', {"fixed-window limit=1 window=1s"});
        fixture.typeText("keyFilter", secret);
        fixture.waitUntilIdle();
        QCOMPARE(fixture.getKeyRows().size(), 1);
        VERIFY_CONTAINS(fixture.getKeyRows().value(0), "sk-live-...bN52~");
        fixture.window.findChild<QAction*>("showSecrets")->trigger();
        fixture.waitUntilIdle();
        VERIFY_CONTAINS(fixture.getKeyRows().value(0), secret);
    }

    void screenshotDoesNotReplaceLog()
    {
        const TemporaryDirectory directory;
        const QString log = directory.writeFile("access.png", "time_us,key\n1,a\n");
        const ProcessResult refused = runProgram(getProgramPath("sluice"), {"--screenshot", log});
        QCOMPARE(refused.exitCode, 2);
        VERIFY_CONTAINS(refused.errorOutput, "is not an image");
        QCOMPARE(readFileContents(log), "time_us,key\n1,a\n");
    }
};

SLUICE_TEST(SecretsViewTest);

} // namespace
} // namespace sluice::testing

#include "secrets_view_test.moc"
