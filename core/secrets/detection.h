#pragma once

#include <string_view>

// Recognition of credentials by their name or shape. docs/secrets.md has the rules.
namespace sluice::secrets {

/// Whether a column, header or query parameter holds credentials, judging by its name.
bool isCredentialField(std::string_view name);
/// Removes a leading authentication scheme, such as "Bearer ".
std::string_view removeScheme(std::string_view value);
/// The prefix that identifies the issuer of a credential, such as "sk-live-", or an empty view.
std::string_view findVendorPrefix(std::string_view secret);
/// The first credential in `text` at or after `start`, as a view of `text`, or an empty view.
std::string_view findCredential(std::string_view text, std::size_t start);

/// A letter, a digit, '-' or '_'.
bool isWordCharacter(char c);

} // namespace sluice::secrets
