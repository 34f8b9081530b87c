#include "core/base/text.h"
#include "core/secrets/masking.h"
#include "core/traffic/trace.h"

#include <algorithm>

namespace sluice::traffic {
namespace {

std::string maskFields(std::string_view name, const std::vector<bool>& credentialFields)
{
    // The name of a single field is not escaped, so a '|' in it is no separator.
    if (credentialFields.size() == 1)
        return secrets::maskValue(name);
    std::vector<std::string> fields;
    for (const std::string_view field : splitKeyName(name)) {
        const bool isCredential = fields.size() < credentialFields.size() && credentialFields[fields.size()];
        fields.push_back(isCredential ? secrets::maskValue(field) : secrets::maskText(field));
    }
    return join(fields, "|");
}

} // namespace

void KeyNames::maskCredentials(const std::vector<bool>& credentialFields)
{
    const bool hasCredentialField = std::ranges::contains(credentialFields, true);
    KeyNames masked;
    for (KeyId key = 0; key < size(); ++key) {
        const auto name =
            hasCredentialField ? maskFields((*this)[key], credentialFields) : secrets::tryMaskText((*this)[key]);
        // Most traces have no credentials, so copying starts at the first name that changes.
        while (name && masked.size() < key)
            masked.add((*this)[static_cast<KeyId>(masked.size())]);
        if (name || masked.size() > 0)
            masked.add(name ? *name : (*this)[key]);
    }
    if (masked.size() == 0)
        return;
    masked.m_unmasked = std::make_shared<const KeyNames>(std::move(*this));
    *this = std::move(masked);
}

std::vector<std::string_view> splitKeyName(std::string_view name)
{
    std::vector<std::string_view> fields;
    std::size_t start = 0;
    for (std::size_t index = 0; index < name.size(); index += name[index] == '\\' ? 2 : 1) {
        if (name[index] == '|') {
            fields.push_back(name.substr(start, index - start));
            start = index + 1;
        }
    }
    fields.push_back(name.substr(start));
    return fields;
}

} // namespace sluice::traffic
