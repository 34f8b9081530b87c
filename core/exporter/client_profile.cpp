#include "core/exporter/client_profile.h"

#include "core/base/text.h"
#include "core/traffic/client_list.h"
#include "core/traffic/log_format.h"

#include <algorithm>

namespace sluice::exporter {
namespace {

/// Samples the first 20 names. A log may have an occasional "-" or socket path among its addresses.
bool areMostlyAddresses(const traffic::KeyNames& names)
{
    const auto count = static_cast<KeyId>(std::min<std::size_t>(names.size(), 20));
    KeyId addresses = 0;
    for (KeyId key = 0; key < count; ++key)
        addresses += isCanonicalNetwork(names[key]) ? 1 : 0;
    return addresses * 2 > count;
}

/// True for a column such as remote_addr, and false for a header that contains an address.
bool isPeerAddressColumn(const std::string& column)
{
    return !column.starts_with("http_") && !column.starts_with("x_")
        && std::ranges::count(traffic::getFormatCatalogue().defaultRoles.at("client"), column) > 0;
}

} // namespace

bool isCanonicalNetwork(std::string_view name)
{
    return IpNetwork::parse(name).transform(&IpNetwork::format) == name;
}

ClientProfile buildClientProfile(const traffic::Trace& trace, const traffic::ImportOptions& options,
                                 std::vector<std::string> exempt)
{
    exempt = traffic::ClientList(std::move(exempt))
                 .resolveEntries(trace.keys.empty() ? traffic::KeyNames() : *trace.getPrimaryKeyColumn().names);
    for (std::string& entry : exempt)
        entry = traffic::formatClientEntry(entry, options.key);
    if (trace.keys.empty())
        return {std::move(exempt)};
    const auto isShorterPrefix = [](const std::string& prefix, const char* fullLength) {
        return !prefix.empty() && !prefix.ends_with(fullLength);
    };
    const traffic::KeyColumn clients = trace.getKeyColumn(trace.hasKeyColumn("client") ? "client" : "");
    const bool primaryIsClient =
        options.key.empty() || trace.hasKeyColumn("client") || isPeerAddressColumn(toLowerCase(options.key));
    return {.exempt = std::move(exempt),
            .usesForwardedAddress = options.hops.find_first_not_of('0') != std::string::npos,
            .isGroupedByNetwork =
                isShorterPrefix(options.ipv4Prefix, "32") || isShorterPrefix(options.ipv6Prefix, "128"),
            .usesClientIds = primaryIsClient && !areMostlyAddresses(*clients.names)};
}

Policy applyTraceKey(const traffic::Trace& trace, const Policy& policy)
{
    if (trace.keys.empty())
        return policy;
    const traffic::KeyColumn& primary = trace.getPrimaryKeyColumn();
    std::string fields = primary.getFields();
    if (fields.empty() && primary.names->size() == 1 && (*primary.names)[0] == globalKey)
        fields = globalKey;
    const bool isClient = fields == "client" || (isPeerAddressColumn(fields) && areMostlyAddresses(*primary.names));
    std::vector<Clause> rules = policy.getRules();
    for (Clause& rule : rules) {
        if (rule.getText("key").empty() || rule.getText("key") == fields)
            rule.getValue("key") = isClient ? "" : fields;
    }
    return Policy(std::move(rules));
}

traffic::Trace removeExemptClients(const traffic::Trace& trace, const ClientProfile& clientProfile)
{
    if (clientProfile.exempt.empty())
        return trace;
    const traffic::KeyColumn& primary = trace.getPrimaryKeyColumn();
    const traffic::ClientList::Matches exempt = traffic::ClientList(clientProfile.exempt).match(*primary.names);
    std::vector<traffic::EventIndex> kept;
    for (traffic::EventIndex event = 0; event < trace.size(); ++event) {
        if (exempt.byKey[primary.ids[event]] == traffic::ClientList::Match::None)
            kept.push_back(event);
    }
    return trace.gather(kept);
}

} // namespace sluice::exporter
