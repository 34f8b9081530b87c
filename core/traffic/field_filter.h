#pragma once

#include "core/base/ip_address.h"
#include "core/traffic/fields.h"

namespace sluice::traffic {

/// A condition on one field: `path=/api/*`, `method=GET,POST`, `status!=4xx` or `client=192.0.2.0/24`.
class FieldFilter {
public:
    /// Conditions are separated by spaces. Throws InputError.
    static std::vector<FieldFilter> parse(std::string_view conditions, const RecordSchema& schema);

    [[nodiscard]] const Field& getField() const { return m_field; }
    /// The field name as the user wrote it, normalised.
    [[nodiscard]] const std::string& getName() const { return m_name; }
    [[nodiscard]] bool matches(const RecordReader& reader) const { return matches({m_field.extract(reader)}); }
    /// Tests equivalent forms of one value; a match on any of them counts.
    [[nodiscard]] bool matches(std::initializer_list<std::string_view> variants) const;

private:
    std::string m_name;
    Field m_field;
    bool m_negated = false;
    bool m_isCredential = false;
    bool m_hasMaskedValues = false;
    std::vector<std::string> m_patterns;
    std::vector<IpNetwork> m_networks;
};

/// The conditions with their credentials masked. They select the same requests.
std::string maskConditions(std::string_view conditions);

} // namespace sluice::traffic
