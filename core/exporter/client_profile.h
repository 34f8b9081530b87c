#pragma once

#include "core/limiter/policy.h"
#include "core/traffic/import_options.h"
#include "core/traffic/trace.h"

namespace sluice::exporter {

/// The properties of a policy's clients that affect an export.
struct ClientProfile {
    /// Clients that must not be limited.
    std::vector<std::string> exempt;
    /// Client addresses were taken from the forwarded list.
    bool usesForwardedAddress = false;
    bool isGroupedByNetwork = false;
    /// Clients are identified by ids, not IP addresses.
    bool usesClientIds = false;
};

/// `trace` may be empty. `options` are those that it was imported with.
ClientProfile buildClientProfile(const traffic::Trace& trace, const traffic::ImportOptions& options,
                                 std::vector<std::string> exempt);

/// Returns `policy` with the trace's primary key set on each rule that has no key. Otherwise an export would key those
/// rules by client.
Policy applyTraceKey(const traffic::Trace& trace, const Policy& policy);

/// Whether `name` is an IP address, or a network such as 192.0.2.0/24, in canonical form.
bool isCanonicalNetwork(std::string_view name);

/// Returns `trace` without the requests of exempt clients and of addresses in exempt networks.
traffic::Trace removeExemptClients(const traffic::Trace& trace, const ClientProfile& clientProfile);

} // namespace sluice::exporter
