#pragma once

#include "core/traffic/trace.h"
#include "core/tune/tuning_targets.h"

namespace sluice::tune {

/// A trace grouped by client, since a candidate decides each client independently.
class ClientTraces {
public:
    /// Drops retries and nodes: a sweep replays the requests as logged, against one limiter.
    explicit ClientTraces(traffic::Trace trace);

    [[nodiscard]] const traffic::Trace& getTrace() const { return m_trace; }
    [[nodiscard]] std::size_t size() const { return m_offsets.size() - 1; }
    [[nodiscard]] std::string_view getName(KeyId key) const { return (*m_trace.getPrimaryKeyColumn().names)[key]; }
    [[nodiscard]] std::span<const Micros> getTimes(KeyId key) const
    {
        return std::span(m_times).subspan(m_offsets[key], m_offsets[key + 1] - m_offsets[key]);
    }
    /// Empty when each request costs 1.
    [[nodiscard]] std::span<const Cost> getCosts(KeyId key) const
    {
        return m_costs.empty() ? std::span<const Cost>()
                               : std::span(m_costs).subspan(m_offsets[key], getTimes(key).size());
    }
    [[nodiscard]] double getTotalCost(KeyId key) const { return m_totalCosts[key]; }

    /// Each client's maximum cost in any sliding interval of length `window`.
    [[nodiscard]] std::vector<double> computePeaks(Micros window) const;

private:
    traffic::Trace m_trace;
    std::vector<std::uint32_t> m_offsets;
    std::vector<Micros> m_times;
    std::vector<Cost> m_costs;
    std::vector<double> m_totalCosts;
};

enum class ClientClass : std::uint8_t {
    Ordinary,
    /// Should be limited. Its rejections do not count against the targets.
    Abuser,
    /// Never limited, but counted in the backend load.
    Exempt,
};

/// Traffic, and the class of each client in it.
struct TuningDataset {
    std::shared_ptr<const ClientTraces> clients;
    std::vector<ClientClass> clientClasses;
    std::int64_t ordinaryRequestCount = 0;
    std::int64_t ordinaryClientCount = 0;
    std::int64_t abuserCount = 0;
    std::int64_t exemptCount = 0;
    /// The total cost of abusers' requests.
    double abuseCost = 0;
    /// Entries of the targets' client lists that match no client of this traffic.
    std::vector<std::string> unmatchedEntries;

    TuningDataset(std::shared_ptr<const ClientTraces> grouped, const TuningTargets& targets);
    /// The same client classes on other traffic with the same key ids.
    [[nodiscard]] TuningDataset copyWithTraffic(traffic::Trace other) const
    {
        return copyWithTraffic(std::make_shared<const ClientTraces>(std::move(other)));
    }
    [[nodiscard]] TuningDataset copyWithTraffic(std::shared_ptr<const ClientTraces> other) const;
    [[nodiscard]] const traffic::Trace& getTrace() const { return clients->getTrace(); }
    /// The highest of ClientTraces::computePeaks() among ordinary clients, and at least 1.
    [[nodiscard]] double computeOrdinaryPeak(Micros window) const;

    /// Throws InputError if there is none, since every policy would then meet the rejection targets.
    void requireOrdinaryClients() const;
    /// Empty if every entry of the client lists matches.
    [[nodiscard]] std::string formatUnmatchedEntries() const;

private:
    void updateCounts();
};

/// Uses the nearest-rank method. Returns 0 if `sortedValues` is empty.
double computePercentile(std::span<const double> sortedValues, double percent);

} // namespace sluice::tune
