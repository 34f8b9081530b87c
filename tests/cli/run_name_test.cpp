#include "tests/support/files.h"
#include "tests/support/server.h"
#include "tests/support/suite.h"

#include <QJsonDocument>

namespace sluice::testing {
namespace {

class RunNameTest : public QObject {
    Q_OBJECT
private slots:
    void lengthLimitExcludesPolicySuffix()
    {
        const Server server;
        for (const int length : {63, 64, 65}) {
            const ProcessResult result =
                runProgram(getProgramPath("sluice-cli"),
                           {"inject", "--redis", server.getUrl(), "--run", QString(length, 'r'), "--traffic",
                            "steady rate=100/s for=50ms key=ann", "--policy", "cooldown-window limit=2 window=1h",
                            "--policy", "cooldown-window limit=3 window=1h"});
            QCOMPARE(result.exitCode, length <= 64 ? 0 : 2);
        }
        const ProcessResult scan =
            runProgram(getProgramPath("sluice-cli"), {"inspect", "--json", "--redis", server.getUrl()});
        QCOMPARE(QJsonDocument::fromJson(scan.output)["found"], 4);
    }
};

SLUICE_TEST(RunNameTest);

} // namespace
} // namespace sluice::testing

#include "run_name_test.moc"
