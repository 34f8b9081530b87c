#include "core/session/scenario_check.h"

#include "core/base/input_error.h"
#include "core/tune/policy_evaluator.h"

namespace sluice::session {

tune::TuningTargets parseScenarioTargets(const scenario::Scenario& scenario)
{
    tune::validateTargetNames(scenario.targets);
    tune::TuningTargets targets = tune::TuningTargets::parse(scenario.targets);
    if (!targets.hasTarget())
        throw InputError("The scenario has no target to check. Set one in Tune and save it, or add \"targets\": "
                         "{\"max-rejected\": \"1%\"}.");
    return targets;
}

std::vector<PolicyCheck> checkPolicies(std::span<const Policy> policies, const tune::TuningDataset& dataset,
                                       const tune::TuningTargets& targets)
{
    dataset.requireOrdinaryClients();
    const tune::PolicyEvaluator evaluator(dataset, targets);
    std::vector<PolicyCheck> checks;
    for (const Policy& policy : policies) {
        const tune::PolicyScore score = evaluator.evaluatePolicy(policy).score;
        checks.push_back({policy, score, tune::findViolations(score, dataset, targets)});
    }
    return checks;
}

} // namespace sluice::session
