#pragma once

#include "core/exporter/exporter.h"
#include "core/traffic/client_list.h"

namespace sluice::session {

/// A policy, adapted for export to the traffic that it was designed on.
struct PolicyExport {
    /// May be empty.
    traffic::Trace trace;
    Policy policy;
    exporter::ClientProfile clientProfile;

    PolicyExport(const Policy& original, traffic::Trace requests, const traffic::ImportOptions& options,
                 std::vector<std::string> exempt = {});
    [[nodiscard]] exporter::ExportResult exportTo(const exporter::ExportTarget& target) const;
    /// Replays `trace`, which must not be empty.
    [[nodiscard]] exporter::ExportEffect computeEffect(const exporter::ExportTarget& target) const;
};

/// Replaces the digests in a scenario's list with names. Omits a digest that matches none of `names`.
std::vector<std::string> resolveExemptClients(const traffic::ClientList& list, const traffic::KeyNames& names,
                                              const concurrency::ProgressCallback& progress);

} // namespace sluice::session
