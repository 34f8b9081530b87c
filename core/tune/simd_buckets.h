#pragma once

#include "core/limiter/policy.h"
#include "core/tune/policy_score.h"

namespace sluice::tune {

enum class InstructionSet : std::uint8_t { Baseline, Avx2, Avx512 };

/// The widest instruction set that this CPU supports.
InstructionSet detectInstructionSet();

/// Replays the same requests through many buckets at once, one per SIMD lane.
class SimdBuckets {
public:
    static constexpr std::size_t laneCount = 64;
    using Row = std::array<double, laneCount>;

    /// Whether the first rule is a bucket that drains continuously.
    static bool supportsPolicy(const Policy& policy);

    /// At most `laneCount` rules.
    SimdBuckets(std::span<const RuleProperties> rules, InstructionSet instructionSet);

    /// Returns the number of the client's requests that each rule refused.
    const Row& replayClient(const TuningDataset& dataset, KeyId key);
    /// Over all the clients that were replayed.
    [[nodiscard]] PolicyScore getScore(std::size_t rule) const;

    struct Rules {
        alignas(64) Row drain{};
        Row unit{};
        Row ceiling{};
        Row size{};
        double minSize = maxSupportedCount;
        /// The longest time that any bucket takes to drain one token.
        double maxTokenInterval = 0;
    };
    struct Counts {
        alignas(64) Row refused{};
        /// Running totals, indexed by ClientClass.
        std::array<Row, 2> requests{};
        std::array<Row, 2> clients{};
        std::array<Row, 2> cost{};
    };

private:
    Rules m_rules;
    Counts m_counts;
    InstructionSet m_instructionSet;
};

} // namespace sluice::tune
