#pragma once

#include "core/limiter/algorithm.h"
#include "core/limiter/keyed_rule.h"

namespace sluice {

/// One or more rules that must all pass. Every Policy is valid and exact.
class Policy {
public:
    /// Accepts the policy notation or nginx limit_req lines. Throws InputError, naming the invalid token and a
    /// suggested correction.
    static Policy parse(std::string_view text);
    /// Takes one or more clauses of getPolicyGrammar(). Throws InputError if their settings conflict.
    explicit Policy(std::vector<Clause> rules);

    /// The rules as written, for printing and editing. To read their settings, use getParameters().
    [[nodiscard]] const std::vector<Clause>& getRules() const { return m_rules; }
    /// One element for each rule.
    [[nodiscard]] const std::vector<RuleParameters>& getParameters() const { return m_parameters; }
    [[nodiscard]] const RuleProperties& getRuleProperties(std::size_t rule) const { return m_ruleProperties[rule]; }
    /// The fields that form a rule's key. Empty for the traffic's primary key.
    [[nodiscard]] const std::string& getKeyFields(std::size_t rule) const { return m_rules[rule].getText("key"); }
    /// Reject or Degrade.
    [[nodiscard]] Outcome getRefusalOutcome() const;
    [[nodiscard]] bool canDelay() const;
    /// Whether `rule` keeps its key states when this policy replaces `oldPolicy` in a running limiter.
    [[nodiscard]] bool preservesState(std::size_t rule, const Policy& oldPolicy) const;

    /// The canonical notation.
    [[nodiscard]] std::string toNotation() const { return formatClauses(m_rules); }
    /// A human-readable description of the policy, including its worst case.
    [[nodiscard]] std::string getDescription() const;

    bool operator==(const Policy& other) const { return m_rules == other.m_rules; }

private:
    std::vector<Clause> m_rules;
    std::vector<RuleParameters> m_parameters;
    std::vector<RuleProperties> m_ruleProperties;
};

} // namespace sluice
