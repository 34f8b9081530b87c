#pragma once

#include "core/limiter/rule_parameters.h"
#include "core/notation/clause.h"

#include <memory>

namespace sluice {

class KeyedRule;

/// How an algorithm's level is displayed: as tokens remaining, as a bucket's fill level or as a count.
enum class Gauge : std::uint8_t { Tokens, Fill, Count };
/// The Redis type that holds a key's state.
enum class RedisStorageType : std::uint8_t { String, Hash, List, SortedSet };

struct Algorithm {
    ClauseSchema schema;
    Gauge gauge;
    WindowKind windowKind;
    RedisStorageType storage;
    /// Its file in resources/lua/algorithms.
    std::string luaFileName;
    RuleParameters (*readParameters)(const Clause&);

    [[nodiscard]] bool isWindowOpenedByRequest() const
    {
        return windowKind == WindowKind::OpenedByRequest || windowKind == WindowKind::Extended;
    }
};

/// Every algorithm. Parsing, help, editors, charts and scripts are all built from this table.
std::span<const Algorithm> getAlgorithms();
const Algorithm& getAlgorithm(const Clause& rule);
const Grammar& getPolicyGrammar();

RuleParameters toRuleParameters(const Clause& rule);
/// Throws InputError if the parameters conflict or cannot be represented exactly.
std::unique_ptr<KeyedRule> createKeyedRule(const RuleParameters& rule);

} // namespace sluice
