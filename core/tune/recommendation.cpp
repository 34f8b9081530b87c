#include "core/tune/recommendation.h"

#include "core/tune/size_search.h"

#include <cmath>

namespace sluice::tune {
namespace {

constexpr double headroom = 1.2;
/// A fraction of the abusers' total cost. Refusing this much more does not justify a far larger burst.
constexpr double abuseTolerance = 0.02;
constexpr std::size_t maxInterpolatedTrials = 16;
constexpr double defaultMaxQueueSeconds = 10;

/// The approximate maximum cost that one client can get allowed within `interval`.
double estimateMaxThroughput(const CandidateGrid& grid, std::size_t cell, Micros interval)
{
    const auto size = static_cast<double>(grid.getSize(cell));
    if (const auto* rate = std::get_if<Rate>(&grid.getRateOrWindow(cell)))
        return size + std::floor(rate->getPerSecond() * static_cast<double>(interval - 1) / second);
    const Micros window = std::get<Micros>(grid.getRateOrWindow(cell));
    const WindowKind windows = grid.algorithmTemplate.getAlgorithm().windowKind;
    return size * static_cast<double>(divideRoundingUp(interval, window) + (windows == WindowKind::Trailing ? 0 : 1));
}

/// Gives equal weight to a short flood and to slow scraping.
double computePermissiveness(const CandidateGrid& grid, std::size_t cell)
{
    return estimateMaxThroughput(grid, cell, minute) * estimateMaxThroughput(grid, cell, hour);
}

/// The cost per second that ordinary clients sustain. A large burst can cover a short log at any rate, which hides
/// this.
double computeSustainedDemand(const TuningDataset& dataset, const TuningTargets& targets)
{
    std::vector<double> totals{0};
    for (KeyId key = 0; key < dataset.clients->size(); ++key) {
        if (dataset.clientClasses[key] == ClientClass::Ordinary)
            totals.push_back(dataset.clients->getTotalCost(key));
    }
    const auto cutoff = totals.begin()
        + (targets.maxKeysLimited && !targets.maxRejected ? targets.maxKeysLimited->applyTo(dataset.ordinaryClientCount)
                                                          : 0);
    std::ranges::nth_element(totals, cutoff, std::greater());
    const Micros length = std::max(second, dataset.getTrace().times.back() - dataset.getTrace().times.front());
    return *cutoff * (1 - static_cast<double>(targets.maxRejected.value_or(Fraction()).billionths) / 1e9) * second
        / static_cast<double>(length);
}

double getSustainedRate(const CandidateGrid& grid, std::size_t cell)
{
    const auto* rate = std::get_if<Rate>(&grid.getRateOrWindow(cell));
    return rate != nullptr ? rate->getPerSecond()
                           : static_cast<double>(grid.getSize(cell)) * second
            / static_cast<double>(std::get<Micros>(grid.getRateOrWindow(cell)));
}

/// The cell whose size and, for a bucket, rate are smaller by the factor `headroom`.
std::optional<std::size_t> findStricterCell(const CandidateGrid& grid, std::size_t cell)
{
    std::size_t column = cell / grid.sizes.size();
    if (const auto* rate = std::get_if<Rate>(&grid.ratesOrWindows[column])) {
        column = static_cast<std::size_t>(
            std::ranges::partition_point(grid.ratesOrWindows,
                                         [rate](const SettingValue& candidate) {
                                             return std::get<Rate>(candidate).getPerSecond() * headroom
                                                 <= rate->getPerSecond() * (1 + 1e-9);
                                         })
            - grid.ratesOrWindows.begin());
        if (column-- == 0)
            return std::nullopt;
    }
    const auto smallerCount =
        std::ranges::partition_point(grid.sizes,
                                     [&](std::int64_t candidate) {
                                         return static_cast<double>(candidate) * headroom
                                             <= static_cast<double>(grid.getSize(cell)) * (1 + 1e-9);
                                     })
        - grid.sizes.begin();
    return smallerCount == 0 ? std::nullopt
                             : std::optional(grid.getCellIndex(column, static_cast<std::size_t>(smallerCount - 1)));
}

bool hasRejectionTarget(const TuningTargets& targets)
{
    return targets.maxRejected || targets.maxKeysLimited;
}

/// If so, `max-wait` bounds the delay, regardless of the bucket size.
bool waitsForTokens(const Policy& policy)
{
    const auto* bucket = std::get_if<BucketParameters>(&policy.getParameters().front());
    return policy.canDelay() && bucket != nullptr && bucket->style == BucketStyle::Tokens;
}

/// Compared member by member; lower is better.
struct CandidateRank {
    double violationRatio = 0;
    bool isBelowDemand = false;
    bool hasLongQueue = false;
    bool lacksHeadroom = false;
    std::int64_t rejected = 0;
    /// Relative to the best candidate; 0 within abuseTolerance.
    double excessAbuse = 0;
    double permissiveness = 0;
    std::size_t cell = 0;

    auto operator<=>(const CandidateRank&) const = default;
};

std::vector<CandidateRank> rankCandidates(const Sweep& sweep, const TuningDataset& dataset,
                                          const TuningTargets& targets)
{
    const CandidateGrid& grid = sweep.grid;
    const auto getScore = [&sweep](std::size_t cell) { return sweep.scores[cell].value_or(PolicyScore()); };
    // An hour-long queue also rejects nothing, so without a delay target prefer short queues.
    const bool queues =
        !targets.maxDelay && grid.makePolicy(grid.getCellCount() - 1).canDelay() && !waitsForTokens(grid.makePolicy(0));
    const double demand = grid.algorithmTemplate.ignoresCosts() && !dataset.getTrace().costs.empty()
        ? 0
        : computeSustainedDemand(dataset, targets);
    std::vector<CandidateRank> ranked;
    for (std::size_t cell = 0; cell < grid.getCellCount(); ++cell) {
        const PolicyScore score = getScore(cell);
        const bool targetsMet = meetsTargets(score, dataset, targets);
        const auto stricter = findStricterCell(grid, cell);
        // Without a rejection target, the strictest candidate would always win.
        ranked.push_back(
            {.violationRatio = targetsMet ? 0 : computeViolationRatio(score, dataset, targets),
             .isBelowDemand = hasRejectionTarget(targets) && getSustainedRate(grid, cell) < demand,
             .hasLongQueue = queues
                 && static_cast<double>(grid.getSize(cell)) / getSustainedRate(grid, cell) > defaultMaxQueueSeconds,
             .lacksHeadroom = hasRejectionTarget(targets)
                 && !(stricter && meetsRejectionTargets(getScore(*stricter), dataset, targets)),
             .rejected = targetsMet && hasRejectionTarget(targets) ? 0 : score.ordinaryRejected,
             .excessAbuse = -score.refusedAbuseCost,
             .permissiveness = computePermissiveness(grid, cell),
             .cell = cell});
    }
    const double minAbuse = std::ranges::min(ranked).excessAbuse;
    for (CandidateRank& candidate : ranked)
        candidate.excessAbuse = std::max(0.0, candidate.excessAbuse - minAbuse - abuseTolerance * dataset.abuseCost);
    std::ranges::sort(ranked);
    return ranked;
}

Reason explainChoice(const Sweep& sweep, std::size_t cell, const TuningDataset& dataset, const TuningTargets& targets)
{
    if (!hasRejectionTarget(targets))
        return {Reason::Kind::FewestRejections};
    if (dataset.abuserCount == 0)
        return {Reason::Kind::Strictest, estimateMaxThroughput(sweep.grid, cell, minute),
                estimateMaxThroughput(sweep.grid, cell, hour)};
    return {Reason::Kind::LeastAbuse, dataset.abuseCost - sweep.scores[cell].value_or(PolicyScore()).refusedAbuseCost,
            dataset.abuseCost};
}

void addCaveats(Recommendation& recommendation, const TuningDataset& dataset, const TuningTargets& targets)
{
    if (targets.maxKeysLimited && targets.maxKeysLimited->billionths > 0
        && targets.maxKeysLimited->applyTo(dataset.ordinaryClientCount) == 0)
        recommendation.reasons.push_back(
            {.kind = Reason::Kind::KeyTargetBelowOneClient, .fraction = *targets.maxKeysLimited});
    if (!targets.maxDelay && waitsForTokens(recommendation.policy))
        recommendation.reasons.push_back({Reason::Kind::UnboundedDelay});
    if (getAlgorithm(recommendation.policy.getRules().front()).windowKind == WindowKind::Extended)
        recommendation.reasons.push_back({Reason::Kind::ResetsOnlyWhenIdle});
    if (dataset.exemptCount > 0)
        recommendation.reasons.push_back({Reason::Kind::ExemptClientsExcluded});
}

ValidationCheck makeCheck(ValidationCheck::Kind kind, const Policy& policy, const PolicyScore& score,
                          const TuningDataset& dataset, const TuningTargets& targets)
{
    return {kind,
            policy,
            score,
            dataset.ordinaryRequestCount,
            dataset.ordinaryClientCount,
            findViolations(score, dataset, targets)};
}

} // namespace

Recommendation recommendFromSweep(const Sweep& sweep, const TuningDataset& dataset, const TuningTargets& targets,
                                  const TuningDataset* interpolated)
{
    const CandidateGrid& grid = sweep.grid;
    const std::vector<CandidateRank> ranked = rankCandidates(sweep, dataset, targets);
    const auto feasible = std::span(ranked).first(
        static_cast<std::size_t>(std::ranges::count(ranked, 0.0, &CandidateRank::violationRatio)));
    const auto totalCount = static_cast<double>(ranked.size());
    CandidateRank best = ranked.front();
    if (feasible.empty()) {
        Recommendation closest{grid.makePolicy(best.cell), false,
                               findViolations(sweep.scores[best.cell].value_or(PolicyScore()), dataset, targets),
                               best.cell};
        closest.reasons.insert(closest.reasons.begin(), {Reason::Kind::NoneFeasible, 0, totalCount});
        return closest;
    }
    if (interpolated != nullptr) {
        const PolicyEvaluator evaluator(*interpolated, targets);
        const auto trials = feasible.first(std::min(feasible.size(), maxInterpolatedTrials));
        const auto confirmed = std::ranges::find_if(trials, [&](const CandidateRank& candidate) {
            return meetsTargets(evaluator.evaluatePolicy(grid.makePolicy(candidate.cell)).score, *interpolated,
                                targets);
        });
        best = confirmed == trials.end() ? best : *confirmed;
    }

    Recommendation recommendation{grid.makePolicy(best.cell), true, {}, best.cell};
    const auto feasibleCount = static_cast<double>(feasible.size());
    if (!hasRejectionTarget(targets))
        recommendation.reasons.push_back({Reason::Kind::Feasible, feasibleCount, totalCount});
    else if (best.lacksHeadroom)
        recommendation.reasons.push_back({Reason::Kind::FeasibleWithoutHeadroom, feasibleCount, totalCount});
    else
        recommendation.reasons.push_back(
            {Reason::Kind::FeasibleWithHeadroom,
             static_cast<double>(std::ranges::count(feasible, false, &CandidateRank::lacksHeadroom)), totalCount});
    if (std::ranges::any_of(feasible, &CandidateRank::isBelowDemand) && !best.isBelowDemand)
        recommendation.reasons.push_back({Reason::Kind::SkippedBelowDemand});
    if (std::ranges::any_of(feasible, &CandidateRank::hasLongQueue) && !best.hasLongQueue)
        recommendation.reasons.push_back({Reason::Kind::PreferredShortQueue});
    recommendation.reasons.push_back(explainChoice(sweep, best.cell, dataset, targets));
    addCaveats(recommendation, dataset, targets);
    return recommendation;
}

Recommendation recommendPolicy(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate,
                               const TuningTargets& targets, const TuningDataset* interpolated,
                               const concurrency::ProgressCallback& progress)
{
    Sweep result = runSweep(dataset, buildGrid(dataset, algorithmTemplate), progress);
    measureLoad(result, dataset, targets, progress);
    return recommendFromSweep(result, dataset, targets, interpolated);
}

Recommendation recommendSize(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate,
                             const SettingValue& rateOrWindow, const TuningTargets& targets,
                             const concurrency::ProgressCallback& progress)
{
    const SizeSearchResult smallest = findSmallestSize(dataset, algorithmTemplate, rateOrWindow, targets, progress);
    const Reason searchResult{.kind = !smallest.targetsMet       ? Reason::Kind::NoSizeFound
                                  : smallest.minVerifiedSize > 1 ? Reason::Kind::SmallestTestedSize
                                                                 : Reason::Kind::SmallestSize,
                              .value = static_cast<double>(algorithmTemplate.toSettingValue(smallest.minVerifiedSize)),
                              .settingName = algorithmTemplate.getSizeSetting().name};
    Recommendation recommendation{
        algorithmTemplate.makePolicy(rateOrWindow, smallest.size), smallest.targetsMet, {searchResult}, {}};
    if (!smallest.targetsMet)
        recommendation.reasons.append_range(findViolations(
            PolicyEvaluator(dataset, targets).evaluatePolicy(recommendation.policy).score, dataset, targets));
    if (!hasRejectionTarget(targets))
        recommendation.reasons.push_back({Reason::Kind::NoRejectionTarget});
    addCaveats(recommendation, dataset, targets);
    return recommendation;
}

std::optional<ValidationCheck> validateOnHoldout(const TuningDataset& dataset, const TuningTargets& targets,
                                                 const std::function<Recommendation(const TuningDataset&)>& recommend)
{
    const traffic::Trace& trace = dataset.getTrace();
    if (trace.size() < 40)
        return std::nullopt;
    const Micros holdoutStart = trace.times[trace.size() / 4 * 3];
    const std::size_t splitIndex = countBefore(trace.times, holdoutStart);
    if (splitIndex < trace.size() / 2)
        return std::nullopt;
    const Recommendation trained = recommend(dataset.copyWithTraffic(trace.slice(0, splitIndex)));
    const TuningDataset holdout = dataset.copyWithTraffic(trace.slice(splitIndex, trace.size() - splitIndex));
    // Replay from the start, since the holdout inherits the limiter state of the earlier requests.
    const PolicyScore score = PolicyEvaluator(dataset, targets).evaluatePolicy(trained.policy, holdoutStart).score;
    return makeCheck(ValidationCheck::Kind::Holdout, trained.policy, score, holdout, targets);
}

ValidationCheck validateOnInterpolated(const TuningDataset& interpolated, const TuningTargets& targets,
                                       const Policy& policy)
{
    const PolicyScore score = PolicyEvaluator(interpolated, targets).evaluatePolicy(policy).score;
    return makeCheck(ValidationCheck::Kind::Interpolation, policy, score, interpolated, targets);
}

} // namespace sluice::tune
