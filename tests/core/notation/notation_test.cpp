#include "core/base/text.h"
#include "core/limiter/limiter.h"
#include "tests/support/request_sequence.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

class NotationTest : public QObject {
    Q_OBJECT
private slots:
    void printsCanonicalForm_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("canonical");
        const auto addRow = [](const char* typed, const char* canonical) {
            QTest::newRow(typed) << typed << canonical;
        };
        addRow("Token Bucket BURST = 20, Rate = 10 / Sec", "token-bucket rate=10/s burst=20");
        addRow("token_bucket rate=1000 per day burst=1,000", "token-bucket rate=1000/d burst=1000");
        addRow("token-bucket rate=20/hour burst=1k max-wait=FOREVER",
               "token-bucket rate=20/h burst=1000 max-wait=forever");
        addRow("token-bucket rate=0.10/s burst=1 max-wait=0", "token-bucket rate=0.1/s burst=1");
        addRow("\uFEFFgcra\u00A0rate=7/m\u3000max-burst=3", "gcra rate=7/m max-burst=3");
        addRow("gcra rate=7/60s max-burst=3", "gcra rate=7/m max-burst=3");
        addRow("gcra rate=100 requests per 5 minutes max-burst=0", "gcra rate=100/5m max-burst=0");
        addRow("leaky-bucket rate=100/min capacity=5 mode=Queue", "leaky-bucket rate=100/m capacity=5 mode=queue");
        addRow("nginx rate=10/s burst=5 nodelay;", "nginx rate=10r/s burst=5 nodelay");
        addRow("sliding-log limit=1e6 window=1.5 hours key=Client + path",
               "sliding-log limit=1000000 window=90m key=client+path");
        addRow("fixed-window limit=5 window=1m30s count-rejected",
               "fixed-window limit=5 window=90s count-rejected=true");
        addRow("gcra rate=1/s max-burst=1 on-reject=degrade AND nginx rate=1r/m",
               "gcra rate=1/s max-burst=1 and nginx rate=1r/m on-reject=degrade");
        addRow("token-bucket rate=1000000000/30d burst=1000000000",
               "token-bucket rate=1000000000/30d burst=1000000000");
    }

    void printsCanonicalForm()
    {
        QFETCH(QString, typed);
        QFETCH(QString, canonical);
        QCOMPARE(QString::fromStdString(Policy::parse(typed.toStdString()).toNotation()), canonical);
    }

    void reportsErrorWithSuggestion_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("message");
        const auto addRow = [](const char* typed, const char* message) {
            QTest::addRow("[%s]", typed) << typed << message;
        };
        addRow("", "Specify the algorithm first");
        addRow("token-buckt rate=1/s burst=1", "'token-buckt'. Did you mean 'token-bucket'?");
        addRow("token-bucket rate=1/s brust=1", "'brust'. Did you mean 'burst'?");
        addRow("token-bucket rate=1/s burst=0", "Try burst=1");
        addRow("token-bucket rate=1/s", "needs burst=");
        addRow("token-bucket rate= burst=1", "rate needs '=' and a value");
        addRow("token-bucket rate=10 burst=1", "Did you mean '10/s'?");
        addRow("token-bucket rate=0,5/s burst=1", "'0,5/s' is not a rate");
        addRow("token-bucket rate=0/s burst=1", "must be above 0");
        addRow("token-bucket rate=1/s burst=-1", "'-1' is not a non-negative integer");
        addRow("token-bucket rate=1/s burst=1 burst=2", "given twice");
        addRow("token-bucket rate=1/s burst=99999999999999999999", "too many digits");
        addRow("token-bucket rate=1000003/d burst=1000000", "The nearest supported rate is 1000005/d");
        addRow("token-bucket rate=1/d burst=100000", "maximum capacity at this rate is 36500");
        addRow("token-bucket rate=999983/s burst=1 max-wait=30d", "too long to represent");
        addRow("fixed-window limit=1 window=60", "Did you mean '60s'?");
        addRow("fixed-window limit=1 window=1fortnight", "not a duration");
        addRow("fixed-window limit=1 window=0.5us", "whole number of microseconds");
        addRow("fixed-window limit=1 window=1s and", "'and' requires a clause on each side");
        addRow("sliding-log limit=1 window=1s edge=close", "Did you mean 'closed'?");
        addRow("sliding-slots limit=1 window=3us slots=4", "Try slots=3");
        addRow("nginx rate=120/h", "The nearest is 2r/m");
        addRow("nginx rate=1r/s nodealy", "Did you mean 'nodelay'?");
        addRow("nginx rate=1r/s burst=3 nodelay delay=1", "cannot be combined");
    }

    void reportsErrorWithSuggestion()
    {
        QFETCH(QString, typed);
        QFETCH(QString, message);
        VERIFY_CONTAINS(captureInputError([&] { Policy::parse(typed.toStdString()); }), message);
    }

    void everyPolicyRoundTrips()
    {
        RandomCaseGenerator generator(1);
        for (const Algorithm& algorithm : getAlgorithms()) {
            const std::string example = algorithm.schema.name + " " + algorithm.schema.example;
            QCOMPARE(Policy::parse(example).toNotation(), example);
            for (int i = 0; i < 50; ++i) {
                const std::string text = generator.generateRule(algorithm);
                QCOMPARE(Policy::parse(text).toNotation(), text);
            }
        }
    }

    void describesPolicy()
    {
        const auto describePolicy = [](const char* policy) {
            return QString::fromStdString(Policy::parse(policy).getDescription());
        };
        VERIFY_CONTAINS(describePolicy("token-bucket rate=0.0167/s burst=20"),
                        "Burst of 20, then one every 59.9 s, up to 80 in the first hour");
        VERIFY_CONTAINS(describePolicy("token-bucket rate=10/s burst=20"),
                        "one every 100 ms, up to 619 in the first minute");
        VERIFY_CONTAINS(describePolicy("fixed-window limit=60 window=1m"), "up to 120 can pass in any minute");
        VERIFY_CONTAINS(describePolicy("nginx rate=1r/m"), "one every 62.5 s");
    }

    void fractionIsNeverFormattedAsInteger()
    {
        QCOMPARE(formatAmount(0.4), "0.4");
        QCOMPARE(formatAmount(0.99999), "0.99999");
        QCOMPARE(formatAmount(-1234.5), "-1,234.5");
    }

    void formatsLongDurationsInTwoUnits()
    {
        QCOMPARE(formatDisplayDuration(90 * second), "90 s");
        QCOMPARE(formatDisplayDuration(157'800 * millisecond), "2 min 38 s");
        QCOMPARE(formatDisplayDuration(179'900 * millisecond), "3 min");
        QCOMPARE(formatDisplayDuration(150 * minute), "2 h 30 min");
        QCOMPARE(formatDisplayDuration(400 * day + hour), "400 d");
    }

    void escapesNonPrintableBytes()
    {
        QCOMPARE(sanitizeText(std::string("u:\0\x92\xFF", 5)), R"(u:\x00\x92\xFF)");
        QCOMPARE(sanitizeText("é<b>\n\xE2\x80\x8F"), R"(é<b>\x0A\xE2\x80\x8F)");
        QCOMPARE(formatMessage("%1 %2", "%2", "b"), "%2 b");
    }

    void convertsClausesToTypedParameters()
    {
        const Policy policy =
            Policy::parse("gcra rate=10/s max-burst=19 and sliding-log limit=5 window=1s edge=closed");
        const auto& bucket = std::get<BucketParameters>(policy.getParameters()[0]);
        QCOMPARE(bucket.capacity, 20);
        QCOMPARE(findRate(bucket), parseRate("10/s"));
        QVERIFY(!findWindow(bucket));
        const auto& log = std::get<LogParameters>(policy.getParameters()[1]);
        QCOMPARE(log.getEntryLifetime(), second + 1);
        QCOMPARE(findWindow(log), second);
        QVERIFY(!findRate(log));
    }

    void limiterErrorsNameArgumentAndValue()
    {
        Limiter limiter(Policy::parse("gcra rate=10/s max-burst=19 and fixed-window limit=5 window=1s"));
        VERIFY_CONTAINS(captureInputError([&] { limiter.decide(0, -5); }), "now is -5,");
        VERIFY_CONTAINS(captureInputError([&] { limiter.decide(0, 0, -7); }), "cost is -7,");
        VERIFY_CONTAINS(captureInputError([&] { limiter.decide(std::vector<KeyId>{0}, 0); }),
                        "keys is 1, but the policy's rule count is 2");
    }
};

SLUICE_TEST(NotationTest);

} // namespace
} // namespace sluice::testing

#include "notation_test.moc"
