#include "core/session/policy_export.h"

#include "core/secrets/masking.h"

namespace sluice::session {

PolicyExport::PolicyExport(const Policy& original, traffic::Trace requests, const traffic::ImportOptions& options,
                           std::vector<std::string> exempt)
    : trace(std::move(requests))
    , policy(exporter::applyTraceKey(trace, original))
    , clientProfile(exporter::buildClientProfile(trace, options, std::move(exempt)))
{
}

exporter::ExportResult PolicyExport::exportTo(const exporter::ExportTarget& target) const
{
    return exporter::exportPolicy(policy, target.name, clientProfile);
}

exporter::ExportEffect PolicyExport::computeEffect(const exporter::ExportTarget& target) const
{
    return exporter::computeExportEffect(trace, policy, target.name, clientProfile);
}

std::vector<std::string> resolveExemptClients(const traffic::ClientList& list, const traffic::KeyNames& names,
                                              const concurrency::ProgressCallback& progress)
{
    std::vector<std::string> exempt = list.resolveEntries(names, progress);
    for (const std::string& entry : list.match(names, progress).unmatchedEntries) {
        if (secrets::isDigest(entry))
            std::erase(exempt, entry);
    }
    return exempt;
}

} // namespace sluice::session
