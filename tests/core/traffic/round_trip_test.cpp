// Seeded random requests, written in many encodings and across several chunks, must be read back unchanged.

#include "core/analysis/replay.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"
#include "tests/support/traffic.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <numeric>
#include <random>

namespace sluice::testing {
namespace {

class RoundTripTest : public QObject {
    Q_OBJECT

    template <class T> T pickRandom(std::initializer_list<T> choices)
    {
        return choices.begin()[m_random() % choices.size()];
    }

    QByteArray makeRandomText(const QByteArray& alphabet)
    {
        QByteArray text;
        for (auto length = m_random() % 40; length > 0; --length)
            text += alphabet[static_cast<qsizetype>(m_random() % static_cast<std::size_t>(alphabet.size()))];
        return text;
    }

    void verifyImport(const QByteArray& text, const QStringList& expected, const traffic::ImportOptions& options)
    {
        const traffic::Traffic traffic = importPaths({m_directory.writeFile("traffic", text)}, options);
        QCOMPARE(traffic.statistics.skippedLines, 0);
        QCOMPARE(formatEvents(traffic.trace), expected);
    }

    TemporaryDirectory m_directory;
    std::mt19937_64 m_random{7};

private slots:
    void readsTablesWithRandomQuoting()
    {
        const auto formatCell = [this](QByteArray text) {
            const bool needsQuotes = text.contains('"') || text.contains(',') || text.contains('\n');
            return needsQuotes || m_random() % 2 == 0 ? '"' + text.replace('"', "\"\"") + '"' : text;
        };
        QByteArray text = "before,time_us,name,cost,after\n";
        QStringList expected;
        for (int row = 0; row < 40'000; ++row) {
            const auto makeNote = [&] {
                return formatCell(makeRandomText(pickRandom<QByteArray>({"ab", "a,", "a\n", "a\",\n", "\"\n"})));
            };
            const QByteArray key = 'k' + makeRandomText(pickRandom<QByteArray>({"xyz", "x,", "x\""}));
            text += makeNote() + ',' + formatCell(QByteArray::number(row)) + ',' + formatCell(key) + ',';
            text += formatCell(QByteArray::number(row % 9)) + ',' + makeNote() + pickRandom({"\n", "\r\n"});
            expected << QString("%1 %2 %3").arg(row).arg(key).arg(row % 9);
        }
        verifyImport(text, expected, {.key = "name"});
    }

    void readsJsonLinesWithChangingStructure()
    {
        const auto toJsonString = [](const QByteArray& text) {
            return QJsonDocument(QJsonArray{QString(text)}).toJson(QJsonDocument::Compact).chopped(1).mid(1);
        };
        QByteArray text;
        QStringList expected;
        QByteArray lineTemplate;
        for (int row = 0; row < 40'000; ++row) {
            if (row % 700 == 0) {
                lineTemplate =
                    pickRandom({R"({"note":NOTE,"time_us":TIME,"who":{"tags":[NOTE,1],"name":KEY},"cost":COST})",
                                R"({"cost": COST, "who": {"name": KEY}, "time_us": "TIME", "note": NOTE})",
                                R"(web | {"who":{"name":[KEY,"x"]},"name":NOTE,"cost":COST,"time_us":TIME})"});
            }
            const QByteArray key = 'k' + makeRandomText(m_random() % 8 > 0 ? "xyz,}" : "x\\\"");
            const QByteArray note = m_random() % 8 > 0
                ? toJsonString(makeRandomText(pickRandom<QByteArray>({"ab:,{", "a\\\""})))
                : pickRandom<QByteArray>({"null", "-1.5e3", "true", "[]", R"({"cost":77,"name":"no"})"});
            const int cost = row % 9;
            text += QByteArray(lineTemplate)
                        .replace("TIME", QByteArray::number(row))
                        .replace("KEY", toJsonString(key))
                        .replace("NOTE", note)
                        .replace("COST", cost == 1 ? "null" : QByteArray::number(cost))
                + '\n';
            expected << QString("%1 %2 %3").arg(row).arg(key).arg(cost);
        }
        verifyImport(text, expected, {.key = "who.name"});
    }

    void keyIdsSurviveCacheReset()
    {
        QByteArray text = "time_us,key\n";
        constexpr int keyCount = 900'000;
        for (int row = 0; row < keyCount + 1000; ++row)
            text +=
                "1,k" + QByteArray::number(row % keyCount) + (row % keyCount % 50 == 0 ? "-and-a-long-tail\n" : "\n");
        const traffic::KeyColumn column =
            importPaths({m_directory.writeFile("traffic", text)}).trace.getPrimaryKeyColumn();
        QCOMPARE(column.names->size(), keyCount);
        QVERIFY(std::ranges::equal(column.ids.first(1000), column.ids.last(1000)));
        QCOMPARE((*column.names)[column.ids[keyCount - 50]], "k899950-and-a-long-tail");
    }

    void sortingIsStable()
    {
        for (const std::uint64_t maxJitter : {1, 3, 50, 100'000}) {
            std::vector<Micros> times(5000);
            for (std::size_t event = 0; event < times.size(); ++event)
                times[event] = static_cast<Micros>(event / 7 + m_random() % maxJitter);
            std::vector<traffic::EventIndex> expected(times.size());
            std::iota(expected.begin(), expected.end(), 0);
            std::ranges::stable_sort(expected, {}, [&](traffic::EventIndex event) { return times[event]; });
            QCOMPARE(traffic::sortIndexesByTime(times), expected);
        }
    }

    void chunkedInterpolationMatchesFullInterpolation()
    {
        QByteArray text = "time_s,key,cost\n";
        for (int row = 0; row < 300'000; ++row)
            text += QString("%1,k%2,%3\n").arg(row / 1000).arg(m_random() % 40).arg(m_random() % 3).toUtf8();
        const traffic::Trace trace = importPaths({m_directory.writeFile("traffic", text)}).trace;
        const std::array policies{
            Policy::parse("token-bucket rate=20/s burst=4"),
            Policy::parse("sliding-log limit=40 window=2s and gcra rate=700/s max-burst=9 key=global")};
        const std::vector<analysis::ReplayTotals> chunked =
            analysis::computeInterpolatedTotals(trace, second, policies);
        for (std::size_t index = 0; index < policies.size(); ++index) {
            const analysis::ReplayTotals expected = analysis::computeTotals(
                analysis::replayTrace(traffic::interpolateTimestamps(trace, second), policies.at(index)));
            QVERIFY(expected.outcomeCounts.getRefusedCount() > 0 && expected.outcomeCounts.getTotalCount() == 300'000);
            QCOMPARE(chunked[index].outcomeCounts.counts, expected.outcomeCounts.counts);
            QVERIFY(std::ranges::equal(chunked[index].refusedByKey, expected.refusedByKey));
        }
    }
};

SLUICE_TEST(RoundTripTest);

} // namespace
} // namespace sluice::testing

#include "round_trip_test.moc"
