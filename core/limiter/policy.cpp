#include "core/limiter/policy.h"

#include "core/base/text.h"
#include "core/limiter/nginx/nginx_config.h"

#include <algorithm>

namespace sluice {

Policy Policy::parse(std::string_view text)
{
    return Policy(parseClauses(toPolicyNotation(text), getPolicyGrammar()));
}

Policy::Policy(std::vector<Clause> rules)
    : m_rules(std::move(rules))
{
    for (const Clause& rule : m_rules) {
        m_parameters.push_back(toRuleParameters(rule));
        m_ruleProperties.push_back(createKeyedRule(m_parameters.back())->getProperties());
    }
}

Outcome Policy::getRefusalOutcome() const
{
    return m_rules.back().getNumber("on-reject") == 0 ? Outcome::Reject : Outcome::Degrade;
}

bool Policy::canDelay() const
{
    return std::ranges::any_of(m_ruleProperties, &RuleProperties::canDelay);
}

bool Policy::preservesState(std::size_t rule, const Policy& oldPolicy) const
{
    return rule < m_rules.size() && rule < oldPolicy.m_rules.size()
        && m_rules[rule].schema == oldPolicy.m_rules[rule].schema && getKeyFields(rule) == oldPolicy.getKeyFields(rule);
}

std::string Policy::getDescription() const
{
    std::vector<std::string> lines;
    for (std::size_t rule = 0; rule < m_rules.size(); ++rule) {
        std::string line = m_ruleProperties[rule].description;
        if (getKeyFields(rule) == globalKey)
            line = formatMessage("For all traffic together: %1", line);
        else if (!getKeyFields(rule).empty())
            line = formatMessage("For each %1: %2", sanitizeText(getKeyFields(rule)), line);
        lines.push_back(m_rules.size() > 1 ? formatMessage("Rule %1. %2", std::to_string(rule + 1), line) : line);
    }
    if (m_rules.size() > 1)
        lines.push_back(formatMessage("A request must pass every rule."));
    if (getRefusalOutcome() == Outcome::Degrade)
        lines.push_back(formatMessage("Refused requests get a fallback instead of HTTP 429."));
    return join(lines, "\n");
}

} // namespace sluice
