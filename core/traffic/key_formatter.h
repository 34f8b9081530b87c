#pragma once

#include "core/base/ip_address.h"
#include "core/traffic/fields.h"
#include "core/traffic/import_options.h"

namespace sluice::traffic {

/// The fields that form a key name.
struct KeyRule {
    /// Empty for a single global key.
    std::vector<Field> fields;
    /// The forwarded list that is read with the client field when `hops` is set.
    std::optional<Field> forwarded;

    bool operator==(const KeyRule&) const = default;
};

/// Builds key names from fields, applying the hops and prefix options.
class KeyFormatter {
public:
    /// Throws InputError.
    KeyFormatter(const RecordSchema& schema, const ImportOptions& options);

    /// The rule for a `key=` value, or for the primary key if `names` is empty. Throws InputError.
    [[nodiscard]] KeyRule makeRule(std::string_view names) const;
    /// `texts` holds the values of rule.fields, then that of rule.forwarded.
    [[nodiscard]] std::string formatKey(const KeyRule& rule, std::span<const std::string_view> texts) const;
    /// The client's address (or name) and its network. The two are equal if no prefix is set.
    [[nodiscard]] std::array<std::string, 2> getAddressAndNetwork(std::string_view client,
                                                                  std::string_view forwarded) const;

private:
    /// Returns the client's address if it parses, and the text to use otherwise.
    [[nodiscard]] std::pair<std::optional<IpAddress>, std::string_view> resolveClient(std::string_view client,
                                                                                      std::string_view forwarded) const;

    const RecordSchema& m_schema;
    std::optional<std::size_t> m_hops;
    int m_ipv4Prefix;
    int m_ipv6Prefix;
};

} // namespace sluice::traffic
