#include "core/tune/sweep.h"

#include "core/tune/policy_evaluator.h"

namespace sluice::tune {
namespace {

/// In requests.
constexpr std::size_t cancelCheckInterval = 65'536;

/// A client whose total cost fits in one burst needs no replay.
void pruneLowVolumeKeys(const TuningDataset& dataset, std::vector<KeyId>& activeKeys, std::int64_t size,
                        std::int64_t slotLimit = 0)
{
    const auto threshold = static_cast<double>(slotLimit > 0 ? std::min(size, slotLimit) : size);
    std::erase_if(activeKeys, [&](KeyId key) {
        return dataset.clients->getTotalCost(key) <= threshold
            && static_cast<double>(dataset.clients->getTimes(key).size()) <= threshold;
    });
}

/// A rectangle of grid cells: the unit of parallel work.
struct GridRegion {
    std::size_t firstColumn;
    std::size_t columnCount;
    std::size_t firstRow;
    std::size_t endRow;
};

std::vector<GridRegion> partitionGrid(const CandidateGrid& grid, bool useSimd)
{
    // Narrow enough to occupy every core, and wide enough to fill the SIMD lanes.
    const std::size_t width = !useSimd
        ? 1
        : std::max(std::clamp<std::size_t>(grid.ratesOrWindows.size() / (2 * concurrency::getCoreCount()), 1, 8),
                   SimdBuckets::laneCount / std::min(grid.sizes.size(), SimdBuckets::laneCount));
    const std::size_t regionsPerRow = (grid.ratesOrWindows.size() + width - 1) / width;
    const std::size_t height =
        std::max(useSimd ? SimdBuckets::laneCount / width : 1,
                 (grid.sizes.size() * regionsPerRow + concurrency::getCoreCount() - 1) / concurrency::getCoreCount());
    std::vector<GridRegion> regions;
    for (std::size_t column = 0; column < grid.ratesOrWindows.size(); column += width) {
        for (std::size_t row = 0; row < grid.sizes.size(); row += height)
            regions.push_back({column, std::min(width, grid.ratesOrWindows.size() - column), row,
                               std::min(row + height, grid.sizes.size())});
    }
    return regions;
}

using ScoreCallback = std::function<void(std::size_t cell, const PolicyScore&, bool lastOfTile)>;

void sweepWithSimd(const TuningDataset& dataset, const CandidateGrid& grid, const GridRegion& region,
                   InstructionSet instructionSet, concurrency::ProgressTracker& tracker,
                   const ScoreCallback& recordScore)
{
    std::vector<KeyId> activeKeys = listNonExemptKeys(dataset);
    for (std::size_t first = region.firstRow; first < region.endRow;
         first += SimdBuckets::laneCount / region.columnCount) {
        std::vector<std::size_t> cells;
        std::vector<RuleProperties> rules;
        for (std::size_t row = first;
             row < std::min(first + SimdBuckets::laneCount / region.columnCount, region.endRow); ++row) {
            for (std::size_t column = region.firstColumn; column < region.firstColumn + region.columnCount; ++column) {
                cells.push_back(grid.getCellIndex(column, row));
                rules.push_back(
                    createKeyedRule(grid.algorithmTemplate.makeParameters(grid.ratesOrWindows[column], grid.sizes[row]))
                        ->getProperties());
            }
        }
        SimdBuckets buckets(rules, instructionSet);
        pruneLowVolumeKeys(dataset, activeKeys, grid.sizes[first]);
        std::size_t requestsSinceCheck = 0;
        std::erase_if(activeKeys, [&](KeyId key) {
            requestsSinceCheck += dataset.clients->getTimes(key).size();
            if (requestsSinceCheck > cancelCheckInterval) {
                requestsSinceCheck = 0;
                tracker.addProgress();
            }
            const auto lastRow =
                std::span(buckets.replayClient(dataset, key)).first(cells.size()).last(region.columnCount);
            return std::ranges::all_of(lastRow, [](double refused) { return refused == 0; });
        });
        for (std::size_t lane = 0; lane < cells.size(); ++lane)
            recordScore(cells[lane], buckets.getScore(lane), lane + 1 == cells.size());
        tracker.addProgress(static_cast<double>(cells.size()));
    }
}

} // namespace

std::vector<KeyId> listNonExemptKeys(const TuningDataset& dataset)
{
    std::vector<KeyId> keys;
    for (KeyId key = 0; key < dataset.clients->size(); ++key) {
        if (dataset.clientClasses[key] != ClientClass::Exempt && !dataset.clients->getTimes(key).empty())
            keys.push_back(key);
    }
    return keys;
}

PolicyScore scoreRuleAndPruneKeys(const TuningDataset& dataset, const RuleParameters& rule,
                                  std::vector<KeyId>& activeKeys, concurrency::ProgressTracker& tracker)
{
    const auto kernel = createKeyedRule(rule);
    pruneLowVolumeKeys(dataset, activeKeys, kernel->getProperties().size, getSlotLimit(rule));
    kernel->ensureKeyCount(activeKeys.size());
    std::vector<std::pair<std::int64_t, double>> refusals(activeKeys.size());

    // Clients with few requests are batched, keyed by their index in activeKeys.
    std::vector<Micros> times;
    std::vector<Cost> costs;
    std::vector<KeyId> keyIndexes;
    std::vector<Outcome> outcomes;
    std::vector<Micros> delays;
    const auto decideBatch = [&] {
        outcomes.resize(times.size());
        delays.resize(times.size());
        kernel->decideAll({times, keyIndexes, costs}, Outcome::Reject, outcomes, delays);
        for (std::size_t first = 0, end = 0; first < times.size(); first = end) {
            end = static_cast<std::size_t>(std::upper_bound(keyIndexes.begin() + static_cast<std::ptrdiff_t>(first),
                                                            keyIndexes.end(), keyIndexes[first])
                                           - keyIndexes.begin());
            const auto count = std::ranges::count(std::span(outcomes).subspan(first, end - first), Outcome::Reject);
            auto& [requests, cost] = refusals[keyIndexes[first]];
            requests += count;
            cost += costs.empty() ? static_cast<double>(count) : 0;
            for (std::size_t i = first; i < end && !costs.empty(); ++i)
                cost += outcomes[i] == Outcome::Reject ? static_cast<double>(costs[i]) : 0;
        }
        times.clear();
        costs.clear();
        keyIndexes.clear();
        tracker.addProgress();
    };
    for (KeyId keyIndex = 0; keyIndex < activeKeys.size(); ++keyIndex) {
        const auto clientTimes = dataset.clients->getTimes(activeKeys[keyIndex]);
        const auto clientCosts = dataset.clients->getCosts(activeKeys[keyIndex]);
        for (std::size_t first = 0; first < clientTimes.size();) {
            const std::size_t count = std::min(cancelCheckInterval / 8 - times.size(), clientTimes.size() - first);
            times.insert(times.end(), clientTimes.data() + first, clientTimes.data() + first + count);
            if (!clientCosts.empty())
                costs.insert(costs.end(), clientCosts.data() + first, clientCosts.data() + first + count);
            keyIndexes.resize(times.size(), keyIndex);
            first += count;
            if (times.size() == cancelCheckInterval / 8)
                decideBatch();
        }
    }
    decideBatch();

    PolicyScore score;
    std::size_t keptCount = 0;
    for (std::size_t keyIndex = 0; keyIndex < activeKeys.size(); ++keyIndex) {
        score.addClient(dataset.clientClasses[activeKeys[keyIndex]], refusals[keyIndex].first,
                        refusals[keyIndex].second);
        if (refusals[keyIndex].first > 0)
            activeKeys[keptCount++] = activeKeys[keyIndex];
    }
    activeKeys.resize(keptCount);
    return score;
}

Sweep runSweep(const TuningDataset& dataset, CandidateGrid grid, const concurrency::ProgressCallback& progress,
               const PartialSweepCallback& onPartialSweep, InstructionSet instructionSet)
{
    Sweep result{std::move(grid)};
    const CandidateGrid& candidates = result.grid;
    const bool useSimd = SimdBuckets::supportsPolicy(candidates.makePolicy(0));
    const std::vector<GridRegion> regions = partitionGrid(candidates, useSimd);
    concurrency::ProgressTracker tracker(progress, static_cast<double>(candidates.getCellCount()));
    std::mutex mutex;
    const ScoreCallback recordScore = [&](std::size_t cell, const PolicyScore& score, bool lastOfTile) {
        const std::scoped_lock lock(mutex);
        result.scores[cell] = score;
        if (onPartialSweep && lastOfTile)
            onPartialSweep(result);
    };
    concurrency::parallelFor(regions.size(), [&](std::size_t index) {
        const GridRegion& region = regions[index];
        if (useSimd) {
            sweepWithSimd(dataset, candidates, region, instructionSet, tracker, recordScore);
            return;
        }
        std::vector<KeyId> activeKeys = listNonExemptKeys(dataset);
        for (std::size_t row = region.firstRow; row < region.endRow; ++row) {
            recordScore(candidates.getCellIndex(region.firstColumn, row),
                        scoreRuleAndPruneKeys(dataset,
                                              candidates.algorithmTemplate.makeParameters(
                                                  candidates.ratesOrWindows[region.firstColumn], candidates.sizes[row]),
                                              activeKeys, tracker),
                        true);
            tracker.addProgress(1);
        }
    });
    return result;
}

void measureLoad(Sweep& sweep, const TuningDataset& dataset, const TuningTargets& targets,
                 const concurrency::ProgressCallback& progress, const PartialSweepCallback& onPartialSweep)
{
    if (!targets.needsLoadMetrics())
        return;
    // Without a peak target, a policy that never delays needs no replay.
    const bool skipReplay = !targets.maxPeak && !sweep.grid.makePolicy(sweep.grid.getCellCount() - 1).canDelay();
    concurrency::ProgressTracker tracker(progress, static_cast<double>(sweep.grid.getCellCount()));
    std::mutex mutex;
    const PolicyEvaluator evaluator(dataset, targets);
    for (const bool feasible : {true, false}) {
        std::vector<std::size_t> cells;
        for (std::size_t cell = 0; cell < sweep.scores.size(); ++cell) {
            if (meetsRejectionTargets(sweep.scores[cell].value_or(PolicyScore()), dataset, targets) == feasible)
                cells.push_back(cell);
        }
        concurrency::parallelFor(cells.size(), [&](std::size_t index) {
            PolicyScore score = sweep.scores[cells[index]].value_or(PolicyScore());
            score.maxDelay = 0;
            if (!skipReplay)
                score = evaluator.evaluatePolicy(sweep.grid.makePolicy(cells[index])).score;
            tracker.addProgress(1);
            const std::scoped_lock lock(mutex);
            sweep.scores[cells[index]] = score;
            if (onPartialSweep)
                onPartialSweep(sweep);
        });
        if (std::ranges::any_of(sweep.findFrontier(dataset, targets), &std::optional<std::size_t>::has_value))
            return;
    }
}

std::vector<std::optional<std::size_t>> Sweep::findFrontier(const TuningDataset& dataset,
                                                            const TuningTargets& targets) const
{
    std::vector<std::optional<std::size_t>> cells(grid.ratesOrWindows.size());
    for (std::size_t cell = scores.size(); cell-- > 0;) {
        if (const auto& score = scores[cell]; score && meetsTargets(*score, dataset, targets))
            cells[cell / grid.sizes.size()] = cell;
    }
    return cells;
}

} // namespace sluice::tune
