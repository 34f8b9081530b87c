#include "core/tune/simd_buckets.h"

#include "core/limiter/algorithms/bucket_drain.h"

#include <cmath>
#include <cstring>

namespace sluice::tune {
namespace {

using Row = SimdBuckets::Row;
constexpr std::size_t laneCount = SimdBuckets::laneCount;

struct ClientRequests {
    std::span<const Micros> times;
    std::span<const Cost> costs;
    std::size_t classIndex;
};

std::optional<double> findParameter(const RuleProperties& rule, std::string_view name)
{
    const auto found = std::ranges::find(rule.luaParameters, name, &std::pair<std::string, std::int64_t>::first);
    return found == rule.luaParameters.end() ? std::nullopt : std::optional(static_cast<double>(found->second));
}

/// The compiler's own vector type, so that one source serves every width.
template <std::size_t bytes> using Doubles [[gnu::vector_size(bytes), gnu::may_alias]] = double;

/// Whether the first of `times` finds every bucket empty, is allowed by all, and drains before the next. True for most
/// requests.
[[gnu::always_inline]] inline bool canSkipRequest(const SimdBuckets::Rules& rules, std::span<const Micros> times,
                                                  double cost, double& allEmptyAt)
{
    const auto time = static_cast<double>(times[0]);
    const bool foundEmpty = time >= allEmptyAt;
    allEmptyAt = std::max(allEmptyAt, time) + cost * rules.maxTokenInterval;
    return foundEmpty && cost <= rules.minSize && (times.size() == 1 || static_cast<double>(times[1]) >= allEmptyAt);
}

[[gnu::always_inline]] inline void accumulateCounts(SimdBuckets::Counts& counts, std::size_t classIndex,
                                                    const Row& refusedCosts)
{
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        counts.requests[classIndex][lane] += counts.refused[lane];
        counts.clients[classIndex][lane] += counts.refused[lane] > 0 ? 1 : 0;
        counts.cost[classIndex][lane] += refusedCosts[lane];
    }
}

template <std::size_t bytes, bool hasCosts>
[[gnu::always_inline]] inline void decide(const SimdBuckets::Rules& rules, const ClientRequests& client,
                                          SimdBuckets::Counts& counts)
{
    using Vector = Doubles<bytes>;
    // Enough independent vectors to hide instruction latency, and few enough to stay in registers.
    constexpr std::size_t unrollCount = 8;
    const auto asVectors = [](const Row& row) { return reinterpret_cast<const Vector*>(row.data()); };
    Row refusedCosts;
    for (std::size_t first = 0; first < sizeof(Row) / bytes; first += unrollCount) {
        // NOLINTBEGIN(*-avoid-c-arrays): a template would drop the vector attribute
        Vector levels[unrollCount]{};
        decltype(Vector{} > Vector{}) refused[unrollCount]{};
        Vector refusedCost[unrollCount]{};
        // NOLINTEND(*-avoid-c-arrays)
        Micros last = client.times.front();
        double allEmptyAt = 0;
        for (std::size_t request = 0; request < client.times.size(); ++request) {
            const double requestCost = hasCosts ? static_cast<double>(client.costs[request]) : 1;
            if (canSkipRequest(rules, client.times.subspan(request), requestCost, allEmptyAt))
                continue;
            // Draining in two steps equals draining in one, so refused requests may advance the clock too.
            const Micros gap = client.times[request] - std::exchange(last, client.times[request]);
            const Vector elapsed = static_cast<double>(gap) - Vector{};
            const Vector cost = requestCost - Vector{};
#pragma GCC unroll 8
            for (std::size_t i = 0; i < unrollCount; ++i) {
                Vector level = levels[i];
                drainBucket(level, elapsed, asVectors(rules.drain)[first + i]);
                const Vector charge = cost * asVectors(rules.unit)[first + i];
                auto overflows = level > asVectors(rules.ceiling)[first + i] - charge;
                if constexpr (hasCosts) {
                    overflows |= cost > asVectors(rules.size)[first + i];
                    refusedCost[i] += overflows ? cost : Vector{};
                }
                levels[i] = level + (overflows ? Vector{} : charge);
                refused[i] -= overflows; // true is -1
            }
        }
        for (std::size_t i = 0; i < unrollCount; ++i) {
            const Vector requests = __builtin_convertvector(refused[i], Vector);
            const std::size_t lane = (first + i) * bytes / sizeof(double);
            std::memcpy(&counts.refused[lane], &requests, bytes);
            std::memcpy(&refusedCosts[lane], hasCosts ? &refusedCost[i] : &requests, bytes);
        }
    }
    accumulateCounts(counts, client.classIndex, refusedCosts);
}

template <std::size_t bytes>
[[gnu::always_inline]] inline void dispatchDecide(const SimdBuckets::Rules& rules, const ClientRequests& client,
                                                  SimdBuckets::Counts& counts)
{
    if (client.costs.empty())
        decide<bytes, false>(rules, client, counts);
    else
        decide<bytes, true>(rules, client, counts);
}

#ifdef __x86_64__
[[gnu::target("avx2,fma")]] void decideWithAvx2(const SimdBuckets::Rules& rules, const ClientRequests& client,
                                                SimdBuckets::Counts& counts)
{
    dispatchDecide<32>(rules, client, counts);
}
[[gnu::target("avx512f,avx512dq")]] void decideWithAvx512(const SimdBuckets::Rules& rules, const ClientRequests& client,
                                                          SimdBuckets::Counts& counts)
{
    dispatchDecide<64>(rules, client, counts);
}
#endif

} // namespace

InstructionSet detectInstructionSet()
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        return InstructionSet::Avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return InstructionSet::Avx2;
#endif
    return InstructionSet::Baseline;
}

bool SimdBuckets::supportsPolicy(const Policy& policy)
{
    return std::holds_alternative<BucketParameters>(policy.getParameters().front())
        && policy.getRuleProperties(0).drainsContinuously;
}

SimdBuckets::SimdBuckets(std::span<const RuleProperties> rules, InstructionSet instructionSet)
    : m_instructionSet(instructionSet)
{
    for (std::size_t lane = 0; lane < rules.size(); ++lane) {
        m_rules.drain.at(lane) = findParameter(rules[lane], "drainRate").value_or(0);
        m_rules.unit.at(lane) = findParameter(rules[lane], "unitsPerToken").value_or(0);
        m_rules.ceiling.at(lane) = findParameter(rules[lane], "ceiling").value_or(0);
        m_rules.size.at(lane) = static_cast<double>(rules[lane].size);
        m_rules.minSize = std::min(m_rules.minSize, m_rules.size.at(lane));
        m_rules.maxTokenInterval =
            std::max(m_rules.maxTokenInterval, std::floor(m_rules.unit.at(lane) / m_rules.drain.at(lane)) + 1);
    }
}

const Row& SimdBuckets::replayClient(const TuningDataset& dataset, KeyId key)
{
    const ClientRequests client{dataset.clients->getTimes(key), dataset.clients->getCosts(key),
                                static_cast<std::size_t>(dataset.clientClasses[key])};
#ifdef __x86_64__
    if (m_instructionSet != InstructionSet::Baseline) {
        (m_instructionSet == InstructionSet::Avx512 ? decideWithAvx512 : decideWithAvx2)(m_rules, client, m_counts);
        return m_counts.refused;
    }
#endif
    dispatchDecide<16>(m_rules, client, m_counts);
    return m_counts.refused;
}

PolicyScore SimdBuckets::getScore(std::size_t rule) const
{
    const auto toInteger = [rule](const Row& row) { return static_cast<std::int64_t>(row.at(rule)); };
    const auto& [refused, requests, clients, cost] = m_counts;
    return {toInteger(requests[0]) + toInteger(requests[1]), toInteger(clients[0]) + toInteger(clients[1]),
            toInteger(requests[0]), toInteger(clients[0]), cost[1].at(rule)};
}

} // namespace sluice::tune
