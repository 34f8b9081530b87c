#include "core/base/text.h"
#include "core/report/heat_map.h"
#include "core/report/html_report.h"
#include "core/traffic/generator.h"
#include "core/tune/messages.h"
#include "core/tune/size_search.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QXmlStreamReader>

#include <random>

namespace sluice::testing {
namespace {

struct Request {
    Micros time;
    std::string key;
    Cost cost = 1;
};

traffic::Trace makeTrace(const std::vector<Request>& requests)
{
    traffic::TraceBuilder builder{.keys = {{}}};
    std::map<std::string, KeyId> ids;
    for (const Request& request : requests) {
        if (!ids.contains(request.key))
            ids[request.key] = builder.keys[0].names.add(request.key);
        builder.times.push_back(1'800'000'000 * second + request.time);
        builder.keys[0].ids.push_back(ids[request.key]);
        builder.costs.push_back(request.cost);
    }
    if (std::ranges::count(builder.costs, 1) == std::ssize(builder.costs))
        builder.costs.clear();
    return std::move(builder).build();
}

/// Bursts and pauses from a few clients. Odd seeds have costs.
traffic::Trace makeRandomTrace(unsigned seed, int count)
{
    std::mt19937_64 random(seed);
    std::vector<Request> requests;
    Micros now = 0;
    for (int i = 0; i < count; ++i) {
        now += static_cast<Micros>(
            random() % std::array<std::uint64_t, 6>{1, 1, 3, 50'000, 900'000, 7'000'000}.at(random() % 6));
        requests.push_back({now, std::to_string(random() % (1 + random() % 7)),
                            seed % 2 == 0 ? 1 : static_cast<Cost>(random() % (random() % 8 == 0 ? 30 : 4))});
    }
    return makeTrace(requests);
}

tune::TuningDataset makeDataset(const traffic::Trace& trace, const tune::TuningTargets& targets = {})
{
    return {std::make_shared<tune::ClientTraces>(trace), targets};
}

unsigned getSeedCount()
{
    return static_cast<unsigned>(std::max(6, qEnvironmentVariableIntValue("SLUICE_SEEDS")));
}

class TuneTest : public QObject {
    Q_OBJECT

    static void addAlgorithmRows()
    {
        QTest::addColumn<QString>("family");
        QStringList algorithmTexts{"token-bucket max-wait=300ms",         "token-bucket refill=steps",
                                   "sliding-slots slots=3 slot-limit=9",  "sliding-log edge=closed",
                                   "cooldown-window count-rejected=true", "sliding-counter count-rejected=true"};
        for (const tune::AlgorithmTemplate& family : tune::AlgorithmTemplate::listAll())
            algorithmTexts << QString::fromStdString(family.toString());
        for (const QString& family : algorithmTexts)
            QTest::newRow(qPrintable(family)) << family;
    }

private slots:
    void everyCellMatchesFullReplay_data() { addAlgorithmRows(); }
    void everyCellMatchesFullReplay()
    {
        QFETCH(QString, family);
        for (unsigned seed = 0; seed < getSeedCount(); ++seed) {
            const traffic::Trace trace = makeRandomTrace(seed, seed == 1 ? 9000 : 400);
            const tune::TuningTargets targets = tune::TuningTargets::parse(
                {{"abusers", seed % 3 == 0 ? "" : "1"}, {"exempt", seed % 3 == 2 ? "2" : ""}});
            const tune::TuningDataset dataset = makeDataset(trace, targets);
            const tune::GridShape shape =
                std::array<tune::GridShape, 4>{{{9, 11}, {3, 3}, {1, 70}, {17, 2}}}.at(seed % 4);
            const tune::Sweep result = tune::runSweep(
                dataset, tune::buildGrid(dataset, tune::AlgorithmTemplate::parse(family.toStdString()), shape));
            QCOMPARE(result.scores.size(), shape.columnCount * shape.rowCount);
            const tune::PolicyEvaluator evaluator(dataset, targets);
            std::set<std::string> distinct;
            for (std::size_t cell = 0; cell < result.scores.size(); ++cell) {
                const Policy policy = result.grid.makePolicy(cell);
                distinct.insert(policy.toNotation());
                tune::PolicyScore expected = evaluator.evaluatePolicy(policy).score;
                expected.peakLoad.reset();
                expected.maxDelay.reset();
                QVERIFY2(result.scores[cell] == expected, policy.toNotation().c_str());
                const analysis::ReplayTotals totals = analysis::computeTotals(analysis::replayTrace(trace, policy));
                QVERIFY(dataset.exemptCount > 0
                        || (expected.rejectedCount == totals.outcomeCounts.getRefusedCount()
                            && expected.limitedKeyCount == totals.limitedKeyCount));
            }
            QCOMPARE(distinct.size(), result.scores.size());
            for (const tune::InstructionSet instructionSet :
                 {tune::InstructionSet::Baseline, std::min(tune::InstructionSet::Avx2, tune::detectInstructionSet())})
                QVERIFY(tune::runSweep(dataset, result.grid, {}, {}, instructionSet).scores == result.scores);
        }
    }

    void simdIsExactWithLargeValues()
    {
        const traffic::Trace trace = makeTrace({{0, "a", 999'999'999},
                                                {0, "a", 1},
                                                {0, "a", 1},
                                                {2591, "a", 1},
                                                {2592, "a", 1},
                                                {400 * day, "a", maxSupportedCount},
                                                {400 * day, "a", 1'000'000'000}});
        const tune::Sweep result = tune::runSweep(makeDataset(trace),
                                                  {tune::AlgorithmTemplate::parse("token-bucket"),
                                                   {parseRate("1000000000/30d")},
                                                   {999'999'999, 1'000'000'000, 1'000'000'001}});
        for (std::size_t cell = 0; cell < 3; ++cell)
            QCOMPARE(result.scores[cell].value_or(tune::PolicyScore()).rejectedCount,
                     analysis::computeTotals(analysis::replayTrace(trace, result.grid.makePolicy(cell)))
                         .outcomeCounts.getRefusedCount());
        QCOMPARE(result.scores[1].value_or(tune::PolicyScore()).rejectedCount, 3);
    }

    void sizeSearchFindsMinimum_data() { addAlgorithmRows(); }
    void sizeSearchFindsMinimum()
    {
        QFETCH(QString, family);
        const tune::AlgorithmTemplate algorithmTemplate = tune::AlgorithmTemplate::parse(family.toStdString());
        for (unsigned seed = 0; seed < 4 * getSeedCount(); ++seed) {
            const traffic::Trace trace = makeRandomTrace(seed, 150);
            const tune::TuningDataset dataset = makeDataset(trace);
            tune::TuningTargets targets =
                tune::TuningTargets::parse({{"max-rejected", std::array{"0%", "3%", "10%", "25%", "40%"}.at(seed % 5)},
                                            {"max-keys-hit", seed % 7 == 0 ? "60%" : ""}});
            const SettingValue rateOrWindow = algorithmTemplate.isBucket()
                ? SettingValue(parseRate(seed % 4 < 2 ? "1/s" : "17/m"))
                : SettingValue(seed % 4 < 2 ? 5 * second : 40 * second);
            const tune::SizeSearchResult found =
                tune::findSmallestSize(dataset, algorithmTemplate, rateOrWindow, targets);
            QCOMPARE(found.minVerifiedSize, 1);
            for (std::int64_t size = 1; size <= (found.targetsMet ? found.size : 400); ++size) {
                const analysis::ReplayTotals totals = analysis::computeTotals(
                    analysis::replayTrace(trace, algorithmTemplate.makePolicy(rateOrWindow, size)));
                const bool targetsMet =
                    tune::meetsRejectionTargets({.ordinaryRejected = totals.outcomeCounts.getRefusedCount(),
                                                 .ordinaryKeysLimited = totals.limitedKeyCount},
                                                dataset, targets);
                QVERIFY2(targetsMet == (found.targetsMet && size == found.size),
                         qPrintable(QString("seed %1, size %2").arg(seed).arg(size)));
            }
        }
    }

    void largerLimitCanRejectMore()
    {
        // A limit of 10 to 14 allows the large request, and then rejects small ones that a limit of 5 allows.
        const tune::TuningDataset dataset =
            makeDataset(makeTrace({{0, "a", 10}, {1, "a"}, {2, "a"}, {3, "a"}, {4, "a"}, {5, "a"}}));
        const tune::AlgorithmTemplate algorithmTemplate = tune::AlgorithmTemplate::parse("fixed-window");
        const tune::TuningTargets targets = tune::TuningTargets::parse({{"max-rejected", "17%"}});
        QCOMPARE(tune::PolicyEvaluator(dataset, targets)
                     .evaluatePolicy(algorithmTemplate.makePolicy(hour, 10))
                     .score.rejectedCount,
                 5);
        QCOMPARE(tune::recommendSize(dataset, algorithmTemplate, hour, targets).policy.toNotation(),
                 "fixed-window limit=5 window=1h");
    }

    void peakUsesSlidingInterval()
    {
        const tune::ClientTraces clients(
            makeTrace({{59 * second, "a", 60}, {60 * second, "a", 60}, {119 * second, "a", 1}, {0, "b", 7}}));
        QCOMPARE(clients.computePeaks(minute), (std::vector<double>{120, 7}));
        QCOMPARE(clients.computePeaks(second), (std::vector<double>{60, 7}));
    }

    void recommendationLimitsAbusersWithHeadroom()
    {
        const traffic::Trace trace = traffic::generateTraffic("users rate=20/s abuser=15/s for=4m keys=300").trace;
        const tune::TuningTargets targets =
            tune::TuningTargets::parse({{"max-rejected", "0.5%"}, {"abuse-above", "600/m"}});
        const tune::TuningDataset dataset = makeDataset(trace, targets);
        QCOMPARE(dataset.abuserCount, 1);
        const tune::Sweep result =
            tune::runSweep(dataset, tune::buildGrid(dataset, tune::AlgorithmTemplate::parse("token-bucket")));
        const tune::Recommendation recommendation = tune::recommendFromSweep(result, dataset, targets);
        const tune::PolicyEvaluator evaluator(dataset, targets);
        const tune::PolicyScore score = evaluator.evaluatePolicy(recommendation.policy).score;
        QVERIFY(recommendation.targetsMet && tune::meetsTargets(score, dataset, targets));
        QVERIFY(score.refusedAbuseCost > dataset.abuseCost / 2);
        const auto& rule = std::get<BucketParameters>(recommendation.policy.getParameters().front());
        const Rate slower{rule.rate.count * 5, rule.rate.period * 6};
        QVERIFY(tune::meetsTargets(
            evaluator.evaluatePolicy(result.grid.algorithmTemplate.makePolicy(slower, rule.capacity * 5 / 6)).score,
            dataset, targets));
    }

    void recommendedRateCoversSustainedDemand()
    {
        const tune::TuningDataset dataset = makeDataset(traffic::generateTraffic("steady rate=1/s for=1m").trace);
        QVERIFY(tune::recommendPolicy(dataset, tune::AlgorithmTemplate::parse("token-bucket"),
                                      tune::TuningTargets().applyDefaults())
                    .policy.getRules()
                    .front()
                    .getRate("rate")
                    .getPerSecond()
                >= 1);
    }

    void honoursLoadAndDelayTargets()
    {
        std::vector<Request> burst(20, {0, "a"});
        burst.push_back({second / 2, "monitor"});
        tune::TargetStrings targetStrings{{"max-rejected", "0%"}, {"max-peak", "6/s"}, {"max-delay", "4s"}};
        targetStrings["exempt"] = "monitor";
        const tune::TuningTargets targets = tune::TuningTargets::parse(targetStrings);
        const tune::TuningDataset dataset = makeDataset(makeTrace(burst), targets);
        const tune::Recommendation queueing =
            tune::recommendPolicy(dataset, tune::AlgorithmTemplate::parse("leaky-bucket mode=queue"), targets);
        QVERIFY(queueing.targetsMet);
        const tune::PolicyImpact impact = tune::PolicyEvaluator(dataset, targets).evaluatePolicy(queueing.policy);
        QCOMPARE(queueing.policy.getRules().front().getRate("rate"), parseRate("5/s"));
        QCOMPARE(impact.score.peakLoad, 6);
        QCOMPARE(impact.delayPercentiles, (std::array<Micros, 3>{2 * second, 3'600'000, 3'800'000}));

        const tune::Recommendation closest =
            tune::recommendPolicy(dataset, tune::AlgorithmTemplate::parse("token-bucket"), targets);
        QVERIFY(!closest.targetsMet);
        VERIFY_CONTAINS(QString::fromStdString(tune::formatReasons(closest.reasons)), "This is the closest. It ");
    }

    void impactReportsEpisodesPerClient()
    {
        std::vector<Request> requests{{0, "b"}};
        for (const int seconds : {0, 1, 2, 300, 301, 310, 340})
            requests.push_back({seconds * second, "a"});
        const tune::TuningDataset dataset = makeDataset(makeTrace(requests));
        const tune::PolicyEvaluator evaluator(dataset, {});
        const tune::PolicyImpact impact = evaluator.evaluatePolicy(Policy::parse("sliding-log limit=1 window=1m"));
        const tune::PolicyImpact current = evaluator.evaluatePolicy(Policy::parse("sliding-log limit=3 window=1m"));
        QCOMPARE(impact.clients[1].worstEpisodeStart, dataset.getTrace().times.front() + 301 * second);
        QCOMPARE(report::makeClientTable(dataset, impact, &current, 10).toCsv(),
                 "Client,Kind,Requests,Now,Rejected,Episodes,Longest\na,ordinary,7,1,5,2,39\n");
    }

    void holdoutValidationDetectsChange()
    {
        std::vector<Request> requests;
        for (int i = 0; i < 400; ++i)
            requests.push_back({std::min(i, 320) * second, "a"});
        const tune::TuningTargets targets = tune::TuningTargets::parse({{"max-rejected", "0%"}});
        const auto check = tune::validateOnHoldout(
            makeDataset(makeTrace(requests)), targets, [&](const tune::TuningDataset& training) {
                return tune::recommendSize(training, tune::AlgorithmTemplate::parse("sliding-log"), 10 * second,
                                           targets);
            });
        QVERIFY(check && !check->hasPassed());
        VERIFY_CONTAINS(QString::fromStdString(check.transform(tune::formatCheck).value_or("")),
                        "selects sliding-log limit=10 window=10s");
    }

    void holdoutInheritsLimiterState()
    {
        std::vector<Request> requests(400);
        for (Micros i = 0; i < 400; ++i)
            requests[static_cast<std::size_t>(i)] = {i * second / 2, "a"};
        const tune::TuningTargets targets = tune::TuningTargets::parse({{"max-rejected", "0%"}});
        const tune::TuningDataset dataset = makeDataset(makeTrace(requests));
        const auto check = tune::validateOnHoldout(dataset, targets, [&](const tune::TuningDataset& training) {
            return tune::recommendSize(training, tune::AlgorithmTemplate::parse("token-bucket"), Rate{1, second},
                                       targets);
        });
        QVERIFY(check && !check->hasPassed());
        // This client's cooldown never resets, so the limit must cover all 400 requests.
        QVERIFY(tune::recommendPolicy(dataset, tune::AlgorithmTemplate::parse("cooldown-window"), targets).targetsMet);
    }

    void burstGrowsToMeetDelayTarget()
    {
        const tune::TuningDataset dataset = makeDataset(makeTrace(std::vector<Request>(10, {0, "a"})));
        const tune::TuningTargets targets = tune::TuningTargets::parse({{"max-rejected", "0%"}, {"max-delay", "2s"}});
        const tune::Recommendation recommendation = tune::recommendSize(
            dataset, tune::AlgorithmTemplate::parse("token-bucket max-wait = forever"), Rate{1, second}, targets);
        QCOMPARE(recommendation.policy.toNotation(), "token-bucket rate=1/s burst=8 max-wait=forever");
    }

    void sweepReportsProgressAndCanBeCancelled()
    {
        const tune::TuningDataset dataset = makeDataset(makeRandomTrace(2, 500));
        for (const char* family : {"token-bucket", "sliding-log"}) {
            const tune::CandidateGrid grid = tune::buildGrid(dataset, tune::AlgorithmTemplate::parse(family));
            QList<qsizetype> missing;
            tune::runSweep(dataset, grid, {}, [&](const tune::Sweep& partial) {
                missing << std::ranges::count(partial.scores, std::optional<tune::PolicyScore>());
            });
            QVERIFY(missing.size() > 3 && missing.last() == 0 && std::ranges::is_sorted(missing, std::greater()));
            QVERIFY_THROWS_EXCEPTION(concurrency::Cancelled,
                                     tune::runSweep(dataset, grid, [](double fraction) { return fraction < 0.3; }));
        }
    }

    void keyNamesAreEscapedInHtmlAndCsv()
    {
        std::vector<Request> requests;
        for (const char* key : {"<script>alert(1)</script>", "=cmd|' /C calc'!A0", "a\"b,\nc\xFF", "</svg>&"})
            requests.insert(requests.end(), 3, {0, key});
        const tune::TuningTargets targets = tune::TuningTargets().applyDefaults();
        const tune::TuningDataset dataset = makeDataset(makeTrace(requests));
        const report::ClientPeaks peaks(*dataset.clients, minute);
        const tune::PolicyEvaluation evaluation = tune::evaluateWithFootprint(
            tune::PolicyEvaluator(dataset, targets), Policy::parse("token-bucket rate=1/s burst=1"));
        const tune::Sweep result =
            tune::runSweep(dataset, tune::buildGrid(dataset, tune::AlgorithmTemplate::parse("gcra")));
        const QString html = QString::fromStdString(
            report::renderHtml({"<img src=x>.log", &dataset, &targets, &peaks, &evaluation, nullptr, &result}));
        VERIFY_CONTAINS(html, "&lt;script&gt;alert(1)");
        QVERIFY(!html.contains("<script") && !html.contains("<img") && html.count("</svg>") == 2);
        const QString csv =
            QString::fromStdString(report::makeClientTable(dataset, evaluation.impact, nullptr, 9).toCsv());
        VERIFY_CONTAINS(csv, "\n'=cmd");
        VERIFY_CONTAINS(csv, "\n\"a\"\"b,\\x0Ac\\xFF\",");
        QXmlStreamReader svg(
            QByteArray::fromStdString(report::HeatMap(result, 600, 400).draw(dataset, targets, {}).toSvg()));
        while (!svg.atEnd())
            svg.readNext();
        QVERIFY(!svg.hasError());
    }

    void cliOutputAndExitCodes()
    {
        const TemporaryDirectory directory;
        const QString log = directory.writeFile("a.csv", "time_us,key,cost\n1,a,1\n2,a,1\n3,a,1\n4,a,1\n5,b,1\n");
        const auto runTune = [&](const QStringList& arguments) {
            return runProgram(getProgramPath("sluice-cli"), QStringList{"tune", log, "--json"} + arguments);
        };
        const QJsonValue smallest = QJsonDocument::fromJson(
            runTune({"--algorithm", "GCRA", "--rate", "1/s", "--max-rejected", "20%"}).output)["recommended"];
        QCOMPARE((QJsonArray{smallest["policy"], smallest["rejected"], smallest["keys_hit"]}),
                 (QJsonArray{"gcra rate=1/s max-burst=2", 1, 1}));
        QCOMPARE(QJsonDocument::fromJson(runTune({"--algorithm", "nginx", "--grid", "5x7"}).output)["candidates"]
                     .toArray()
                     .size(),
                 35);
        const ProcessResult unmet =
            runTune({"--max-rejected", "0%", "--max-peak", "2/s", "--report", directory.filePath("r.html")});
        QCOMPARE(unmet.exitCode, 1);
        QVERIFY(QJsonDocument::fromJson(unmet.output)["nearest"].isObject());
        QVERIFY(readFileContents(directory.filePath("r.html")).contains("This is the closest"));
        for (const auto& [arguments, cause] : {std::pair(QStringList{"--max-rejected", "0.01"}, "with a % sign"),
                                               {{"--window", "1m"}, "accepts --rate"},
                                               {{"--grid", "0x3"}, "at least 1"},
                                               {{"--algorithm", "token-buckit"}, "Did you mean"},
                                               {{"--abuser", "zed"}, "no client 'zed'"}}) {
            const ProcessResult invalid = runTune(arguments);
            QCOMPARE(invalid.exitCode, 2);
            VERIFY_CONTAINS(invalid.errorOutput, cause);
        }

        const auto runCheck = [&](const QJsonObject& targetStrings) {
            const QJsonObject scenario{{"format", "sluice-scenario"},
                                       {"version", 1},
                                       {"traffic", QJsonObject{{"files", "a.csv"}}},
                                       {"policies", "token-bucket rate=1/s burst=3"},
                                       {"targets", targetStrings}};
            return runProgram(getProgramPath("sluice-cli"),
                              {"check", directory.writeFile("a.sluice", QJsonDocument(scenario).toJson())})
                .exitCode;
        };
        QCOMPARE(runCheck({{"max-rejected", "20%"}}), 0);
        QCOMPARE(runCheck({{"max-rejected", "19%"}}), 1);
        QCOMPARE(runCheck({{"max-rejected", "0%"}, {"abuse-above", "3/s"}}), 0);
        QCOMPARE(runCheck({{"max-rejcted", "20%"}}), 2);
        QCOMPARE(runCheck({}), 2);
    }
};

SLUICE_TEST(TuneTest);

} // namespace
} // namespace sluice::testing

#include "tune_test.moc"
