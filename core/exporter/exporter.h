#pragma once

#include "core/exporter/client_profile.h"

namespace sluice::exporter {

class ExportContext;

/// A server or library that a policy can be deployed on.
struct ExportTarget {
    std::string name;
    std::string title;
    std::string fileName;
    std::vector<std::string> aliases;
    /// False if the target counts every request as 1.
    bool supportsCosts = true;
    /// Returns the config or code, and records its differences and deployed policy in the context.
    std::string (*write)(ExportContext&) = nullptr;
    /// The target identifies a client by its peer address. Other targets receive the client from their caller.
    bool isProxy = false;
};

struct ExportResult {
    std::string text;
    /// One sentence for each behaviour that the target cannot express.
    std::vector<std::string> differences;
    /// The policy that the target really enforces, if Sluice can model it.
    std::optional<Policy> deployedPolicy;
};

std::span<const ExportTarget> getExportTargets();
/// Matches a name or alias, ignoring case. Throws InputError with a suggestion.
const ExportTarget& findExportTarget(std::string_view name);

/// Every policy exports to every target, as the closest approximation that the target supports.
ExportResult exportPolicy(const Policy& policy, std::string_view target, const ClientProfile& audience = {});

struct ExportEffect {
    /// Nullopt if Sluice cannot model the target.
    std::optional<std::int64_t> differingDecisions;
    std::string summary;
};

/// Compares the decisions of `policy` on `traffic` with those of its export to `target`. It accounts for a target that
/// ignores costs, and excludes exempt clients.
ExportEffect computeExportEffect(const traffic::Trace& traffic, const Policy& policy, std::string_view target,
                                 const ClientProfile& audience = {});

} // namespace sluice::exporter
