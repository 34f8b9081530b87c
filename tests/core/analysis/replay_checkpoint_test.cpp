#include "core/analysis/state_reconstructor.h"
#include "core/analysis/timeline.h"
#include "tests/support/request_sequence.h"
#include "tests/support/suite.h"

namespace sluice::testing {
namespace {

void verifySameTimeline(const analysis::Timeline& original, const analysis::Timeline& compacted, Micros from)
{
    QCOMPARE(std::ssize(compacted.levelsAfter),
             std::ranges::count_if(original.replayPositions, [](auto position) { return position >= 90; }));
    QVERIFY(
        std::ranges::equal(compacted.levelsAfter, std::span(original.levelsAfter).last(compacted.levelsAfter.size())));
    QVERIFY(compacted.isInGap(from - 1));
}

class ReplayCheckpointTest : public QObject {
    Q_OBJECT
private slots:
    void compactionPreservesLaterResults_data()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < getAlgorithms().size(); ++index)
            QTest::newRow(getAlgorithms()[index].schema.name.c_str()) << index;
    }

    void compactionPreservesLaterResults()
    {
        QFETCH(std::size_t, index);
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            const analysis::Replay original =
                RandomCaseGenerator(seed).generateSequence(getAlgorithms()[index], 120, seed % 2 == 1).toReplay();
            const analysis::Replay compacted = analysis::compactReplay(analysis::compactReplay(original, 50), 40);
            QCOMPARE(compacted.size(), original.size() - 90);
            QCOMPARE(analysis::computeTotals(compacted).outcomeCounts.counts,
                     analysis::computeTotals(original).outcomeCounts.counts);
            QVERIFY(std::ranges::equal(analysis::computeTotals(compacted).refusedByKey,
                                       analysis::computeTotals(original).refusedByKey));
            QVERIFY(
                std::ranges::equal(analysis::countRequestsByKey(compacted), analysis::countRequestsByKey(original)));
            for (std::size_t position = 0; position < compacted.size(); ++position)
                QCOMPARE(analysis::explainRequest(compacted, position).calculation,
                         analysis::explainRequest(original, 90 + position).calculation);
            if (analysis::areKeysIndependent(original.trace, original.getPolicy()))
                verifySameTimeline(analysis::buildTimeline(original, 0, 0), analysis::buildTimeline(compacted, 0, 0),
                                   compacted.checkpoint->endTime);
        }
    }

    void timelineStartsAtCheckpointLevel()
    {
        const analysis::Replay original =
            RequestSequence("token-bucket rate=1/s burst=10").addAt(0, 10).addAt(1, 1, 1, "b").addAt(9).toReplay();
        const analysis::Timeline timeline = analysis::buildTimeline(analysis::compactReplay(original, 11), 0, 0);
        QCOMPARE(timeline.gaps, (std::vector<analysis::TimeRange>{{0, windowStart + second}}));
        QCOMPARE(timeline.level.getValueAt(windowStart + 4 * second), 4);
    }
};

SLUICE_TEST(ReplayCheckpointTest);

} // namespace
} // namespace sluice::testing

#include "replay_checkpoint_test.moc"
