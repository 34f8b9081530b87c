#pragma once

#include "core/analysis/replay.h"
#include "core/redis/client.h"

#include <random>

namespace sluice::testing {

/// A multiple of every window length in the tests, so it is the start of every such window.
constexpr Micros windowStart = 20'700 * day;

/// Requests in insertion order, regardless of their timestamps, with policy changes between them.
class RequestSequence {
public:
    explicit RequestSequence(const std::string& policy);

    /// Adds `count` requests at `seconds` after windowStart.
    RequestSequence& addAt(double seconds, int count = 1, Cost cost = 1, const std::string& key = "a");
    RequestSequence& addRequest(Micros time, Cost cost, const std::string& key, const std::string& path = "/");
    RequestSequence& changePolicy(Micros time, const std::string& policy);

    [[nodiscard]] traffic::Trace buildTrace() const;
    [[nodiscard]] const std::vector<analysis::PolicyRevision>& getRevisions() const { return m_revisions; }

    struct SequenceResult {
        std::vector<Decision> decisions;
        /// The level after each request, for each rule.
        std::vector<Level> levels;

        [[nodiscard]] std::ptrdiff_t countOutcome(Outcome outcome) const
        {
            return std::ranges::count(decisions, outcome, &Decision::outcome);
        }
    };
    [[nodiscard]] SequenceResult runInProcess() const;
    [[nodiscard]] SequenceResult runInRedis(redis::Client& client, std::size_t batchSize) const;
    /// Runs the sequence in process.
    [[nodiscard]] analysis::Replay toReplay() const;

private:
    std::vector<analysis::PolicyRevision> m_revisions;
    traffic::TraceBuilder m_builder;
};

std::string describeDecision(const Decision& decision);

/// Generates seeded policies and traffic, biased to edge cases: equal timestamps, exact waits, and values near the
/// limits of exact arithmetic.
class RandomCaseGenerator {
public:
    explicit RandomCaseGenerator(std::uint64_t seed)
        : m_random(seed)
    {
    }

    /// A rule with each of its options set at random.
    std::string generateRule(const Algorithm& algorithm);
    /// With `withDisruptions`, the clock also steps backward and the policy changes.
    RequestSequence generateSequence(const Algorithm& algorithm, int requestCount, bool withDisruptions);
    std::int64_t drawBelow(std::int64_t bound)
    {
        return static_cast<std::int64_t>(m_random() % static_cast<std::uint64_t>(bound));
    }

private:
    std::string generateValue(const Setting& setting);
    std::string generatePolicy(const Algorithm& algorithm, bool stacked);
    template <class T> T pickOne(std::initializer_list<T> choices)
    {
        return choices.begin()[drawBelow(std::ssize(choices))];
    }

    std::mt19937_64 m_random;
    bool m_useLargeValues = false;
};

} // namespace sluice::testing
