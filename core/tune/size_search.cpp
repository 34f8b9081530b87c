#include "core/tune/size_search.h"

#include "core/tune/policy_evaluator.h"

#include <atomic>
#include <cmath>

namespace sluice::tune {
namespace {

/// A few seconds of CPU time.
constexpr std::int64_t maxDecisions = 500'000'000;
/// Load roughly grows with the size, so only this many larger sizes are tried.
constexpr int maxLoadTrials = 200;

class SizeSearch {
public:
    SizeSearch(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate,
               const SettingValue& rateOrWindow, const concurrency::ProgressCallback& progress)
        : m_dataset(dataset)
        , m_template(algorithmTemplate)
        , m_rateOrWindow(rateOrWindow)
        , m_maxSize(algorithmTemplate.findMaxExactSize(rateOrWindow))
        , m_tracker(progress, maxDecisions)
    {
    }

    [[nodiscard]] std::int64_t getMaxSize() const { return m_maxSize; }

    /// Finds a size of at least `minSize` that meets the rejection targets while the next smaller one does not. Returns
    /// nullopt if even the maximum size fails.
    std::optional<std::int64_t> bisect(const TuningTargets& targets, std::int64_t minSize)
    {
        std::vector<KeyId> activeKeys = listOrdinaryKeys();
        const auto trySize = [&](std::int64_t size) {
            std::vector<KeyId> limitedKeys = activeKeys;
            const bool acceptable = meetsRejectionTargets(
                scoreRuleAndPruneKeys(m_dataset, makeParameters(size), limitedKeys, m_tracker), m_dataset, targets);
            if (!acceptable)
                activeKeys = std::move(limitedKeys);
            return acceptable;
        };
        std::int64_t failingSize = minSize - 1;
        std::int64_t passingSize = minSize;
        for (; !trySize(passingSize); passingSize = std::min(passingSize * 2, m_maxSize)) {
            if (std::exchange(failingSize, passingSize) == m_maxSize || passingSize == m_maxSize)
                return std::nullopt;
        }
        while (passingSize - failingSize > 1) {
            const std::int64_t middle = failingSize + (passingSize - failingSize) / 2;
            (trySize(middle) ? passingSize : failingSize) = middle;
        }
        return passingSize;
    }

    /// Tries every size below `best` in descending blocks, since a better size is most likely near it.
    SizeSearchResult searchExhaustively(std::int64_t minSize, std::int64_t best, std::int64_t maxRejected)
    {
        std::int64_t end = best;
        for (std::int64_t length = 16; end > minSize; length *= 2) {
            const std::int64_t first = std::max(minSize, end - length);
            std::vector<KeyId> activeKeys = listOrdinaryKeys();
            scoreRuleAndPruneKeys(m_dataset, makeParameters(first), activeKeys, m_tracker);
            std::ranges::sort(activeKeys, std::greater(),
                              [this](KeyId key) { return m_dataset.clients->getTotalCost(key); });
            const std::int64_t parts =
                std::min(end - first, static_cast<std::int64_t>(4 * concurrency::getCoreCount()));
            std::vector<std::int64_t> found(static_cast<std::size_t>(parts), best);
            concurrency::parallelFor(found.size(), [&](std::size_t part) {
                const auto getPartStart = [&](std::size_t index) {
                    return first + (end - first) * static_cast<std::int64_t>(index) / parts;
                };
                found[part] = findFirstPassingSize(getPartStart(part), getPartStart(part + 1), activeKeys, maxRejected)
                                  .value_or(best);
            });
            best = std::ranges::min(found);
            if (m_decisions > maxDecisions)
                return {best, true, std::min(end, best)};
            end = first;
        }
        return {best, true, 1};
    }

    /// Whether greedy admission is known to be optimal, so that a larger size never rejects more requests.
    [[nodiscard]] bool isMonotonic() const
    {
        const RuleParameters rule = makeParameters(1);
        if (createKeyedRule(rule)->getProperties().countsRejected)
            return true;
        const auto costs = m_dataset.getTrace().costs;
        const bool uniformCosts = std::ranges::adjacent_find(costs, std::not_equal_to()) == costs.end();
        const auto* counter = std::get_if<CounterParameters>(&rule);
        return uniformCosts
            && (std::holds_alternative<BucketParameters>(rule) || std::holds_alternative<LogParameters>(rule)
                || (counter != nullptr && counter->windowKind == WindowKind::Aligned));
    }

private:
    [[nodiscard]] RuleParameters makeParameters(std::int64_t size) const
    {
        return m_template.makeParameters(m_rateOrWindow, size);
    }

    [[nodiscard]] std::vector<KeyId> listOrdinaryKeys() const
    {
        std::vector<KeyId> keys = listNonExemptKeys(m_dataset);
        std::erase_if(keys, [this](KeyId key) { return m_dataset.clientClasses[key] != ClientClass::Ordinary; });
        return keys;
    }

    std::optional<std::int64_t> findFirstPassingSize(std::int64_t size, std::int64_t end,
                                                     std::span<const KeyId> activeKeys, std::int64_t maxRejected)
    {
        for (std::int64_t skip = 0; size < end && m_decisions <= maxDecisions; size += skip) {
            skip = countFailingSizes(size, activeKeys, maxRejected);
            if (skip == 0)
                return size;
        }
        return std::nullopt;
    }

    /// Returns 0 if `size` rejects at most `maxRejected`. Otherwise returns the number of sizes, starting at `size`,
    /// that make the same rejections: the smallest shortfall of any rejected request.
    std::int64_t countFailingSizes(std::int64_t size, std::span<const KeyId> activeKeys, std::int64_t maxRejected)
    {
        const RuleParameters rule = makeParameters(size);
        const auto kernel = createKeyedRule(rule);
        kernel->ensureKeyCount(activeKeys.size());
        const bool usesCosts = !m_template.ignoresCosts();
        const auto* bucket = std::get_if<BucketParameters>(&rule);
        const double credit =
            bucket != nullptr ? static_cast<double>(bucket->maxWait) / second * bucket->rate.getPerSecond() : 0;
        std::int64_t rejected = 0;
        std::int64_t decisions = 200;
        double minShortfall = 1e15;
        for (KeyId keyIndex = 0; keyIndex < activeKeys.size() && rejected <= maxRejected; ++keyIndex) {
            const auto times = m_dataset.clients->getTimes(activeKeys[keyIndex]);
            const auto costs = m_dataset.clients->getCosts(activeKeys[keyIndex]);
            for (std::size_t i = 0; i < times.size() && rejected <= maxRejected; ++i, ++decisions) {
                const Cost cost = costs.empty() || !usesCosts ? 1 : costs[i];
                if (kernel->checkRequest(keyIndex, times[i], cost)) {
                    kernel->charge(keyIndex, times[i], cost);
                    continue;
                }
                ++rejected;
                minShortfall = std::min(minShortfall,
                                        std::max(0.0, kernel->getUsage(keyIndex, times[i]).used - credit)
                                            + static_cast<double>(cost - size));
            }
        }
        m_decisions += decisions;
        m_tracker.addProgress(static_cast<double>(decisions));
        return rejected <= maxRejected
            ? 0
            : static_cast<std::int64_t>(
                  std::max(1.0, std::floor(minShortfall * (1 - 1e-9) - static_cast<double>(size) * 1e-12)));
    }

    const TuningDataset& m_dataset;
    const AlgorithmTemplate& m_template;
    const SettingValue& m_rateOrWindow;
    std::int64_t m_maxSize;
    concurrency::ProgressTracker m_tracker;
    std::atomic<std::int64_t> m_decisions = 0;
};

} // namespace

SizeSearchResult findSmallestSize(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate,
                                  const SettingValue& rateOrWindow, const TuningTargets& targets,
                                  const concurrency::ProgressCallback& progress)
{
    SizeSearch search(dataset, algorithmTemplate, rateOrWindow, progress);
    // A client that one size does not limit is not limited by any larger size, so the limited client count is
    // monotonic.
    const auto minSize = search.bisect({.maxKeysLimited = targets.maxKeysLimited}, 1);
    const auto bisected = minSize ? search.bisect(targets, *minSize) : std::nullopt;
    if (!minSize || !bisected)
        return {search.getMaxSize(), false};
    const SizeSearchResult found =
        targets.maxRejected && !search.isMonotonic() && targets.maxRejected->applyTo(dataset.ordinaryRequestCount) > 0
        ? search.searchExhaustively(*minSize, *bisected, targets.maxRejected->applyTo(dataset.ordinaryRequestCount))
        : SizeSearchResult{*bisected, true};
    if (!targets.needsLoadMetrics())
        return found;

    const PolicyEvaluator evaluator(dataset, targets);
    concurrency::ProgressTracker tracker(progress, maxLoadTrials);
    std::optional<Micros> previousDelay;
    for (std::int64_t size = found.size; size < found.size + maxLoadTrials && size <= search.getMaxSize(); ++size) {
        const PolicyScore score = evaluator.evaluatePolicy(algorithmTemplate.makePolicy(rateOrWindow, size)).score;
        if (meetsTargets(score, dataset, targets))
            return {size, true, found.minVerifiedSize};
        // With nothing rejected, a larger size can only help by reducing delays.
        if (std::exchange(previousDelay, score.maxDelay) == score.maxDelay && score.rejectedCount == 0)
            break;
        tracker.addProgress(1);
    }
    return {found.size, false};
}

} // namespace sluice::tune
