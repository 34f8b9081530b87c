#pragma once

#include "core/scenario/scenario.h"
#include "core/tune/policy_score.h"

namespace sluice::session {

/// Throws InputError if a target is invalid or there is none: a check applies no defaults.
tune::TuningTargets parseScenarioTargets(const scenario::Scenario& scenario);

struct PolicyCheck {
    Policy policy;
    tune::PolicyScore score;
    std::vector<tune::Reason> violations;
};

/// Throws InputError if `dataset` has no ordinary client.
std::vector<PolicyCheck> checkPolicies(std::span<const Policy> policies, const tune::TuningDataset& dataset,
                                       const tune::TuningTargets& targets);

} // namespace sluice::session
