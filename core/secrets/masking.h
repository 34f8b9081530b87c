#pragma once

#include "core/secrets/detection.h"

#include <optional>
#include <string>
#include <string_view>

// Masking of credentials. A masked value is `head...tail~digest`, such as sk-...9xQ2~3f1c0b7a5d9e2c48: the head and
// tail identify it to its owner, and the digest keeps distinct values distinct. docs/secrets.md has the rules.
namespace sluice::secrets {

/// Credentials are masked by default. The setting applies to sanitizeText() and to traffic that is imported afterwards.
void setSecretsShown(bool shown);
bool areSecretsShown();

/// The first 16 hexadecimal digits of the SHA-256.
std::string computeDigest(std::string_view bytes);
bool isDigest(std::string_view text);

// These mask regardless of setSecretsShown(), and leave masked values unchanged.

/// Masks a whole value, apart from a scheme such as "Bearer ". An empty value or "-" is unchanged.
std::string maskValue(std::string_view value);
/// Masks the credentials in `text` that have a known shape or follow a credential's name. Empty if there are none.
std::optional<std::string> tryMaskText(std::string_view text);
std::string maskText(std::string_view text);

/// The parts of a masked value, as views of the text that contains it.
struct MaskedValue {
    std::string_view whole;
    std::string_view head;
    std::string_view tail;
    std::string_view digest;
};

/// Finds the first masked value in `text`. `head` may include preceding characters that were not part of the value.
std::optional<MaskedValue> findMaskedValue(std::string_view text);

} // namespace sluice::secrets
