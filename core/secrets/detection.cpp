#include "core/secrets/detection.h"

#include "core/base/ascii.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <functional>
#include <ranges>

namespace sluice::secrets {
namespace {

using namespace std::string_view_literals;

/// Shorter values in free text are more often words or counts than credentials.
constexpr std::size_t minSecretLength = 8;
constexpr std::size_t maxFieldNameLength = 64;

/// A prefix precedes any other that it starts with. "eyJ" is the start of every JWT.
constexpr std::array vendorPrefixes{
    "sk-proj-"sv, "sk-ant-"sv,  "sk-live-"sv,    "sk-test-"sv, "sk-"sv,   "sk_live_"sv, "sk_test_"sv,
    "sk_"sv,      "rk_live_"sv, "rk_test_"sv,    "whsec_"sv,   "ghp_"sv,  "gho_"sv,     "ghu_"sv,
    "ghs_"sv,     "ghr_"sv,     "github_pat_"sv, "glpat-"sv,   "xoxb-"sv, "xoxp-"sv,    "xoxa-"sv,
    "xapp-"sv,    "hf_"sv,      "gsk_"sv,        "xai-"sv,     "npm_"sv,  "shpat_"sv,   "AKIA"sv,
    "ASIA"sv,     "AIza"sv,     "SG."sv,         "ya29."sv,    "eyJ"sv};
constexpr std::array schemes{"bearer "sv, "bearer%20"sv, "bearer+"sv, "basic "sv, "token "sv, "apikey "sv};

constexpr bool isAlphanumeric(char c)
{
    return isDigit(c) || (toLower(c) >= 'a' && toLower(c) <= 'z');
}

/// The alphabet of RFC 6750's bearer tokens, and percent-encoding.
bool isTokenCharacter(char c)
{
    return isWordCharacter(c) || ".~+/=%"sv.contains(c);
}

template <class Predicate> std::string_view takeWhile(std::string_view text, Predicate predicate)
{
    return {text.begin(), std::ranges::find_if_not(text, predicate)};
}

/// Whether `text` is not a plain word. Enough where the context already suggests a credential.
bool mayBeGenerated(std::string_view text)
{
    const auto isUpperCase = [](char c) { return c != toLower(c); };
    return text.size() >= minSecretLength
        && (std::ranges::any_of(text, isDigit) || std::ranges::any_of(text.substr(1), isUpperCase)
            || takeWhile(text, isAlphanumeric).size() >= 16);
}

/// Whether `text` has a longer run of mixed characters than a slug or a name has. For contexts that are also ordinary.
bool isGenerated(std::string_view text)
{
    const auto areInOneRun = [](char a, char b) { return isAlphanumeric(a) && isAlphanumeric(b); };
    return std::ranges::any_of(text | std::views::chunk_by(areInOneRun), [](auto run) {
        return run.size() >= 12 && mayBeGenerated(std::string_view(run)) && !std::ranges::all_of(run, isDigit);
    });
}

/// The token after a scheme. Some issuers join an id and a secret with ':' or '|', which also separate key segments.
std::string_view takeToken(std::string_view text)
{
    std::size_t length = takeWhile(text, isTokenCharacter).size();
    while (true) {
        const std::string_view separator =
            takeWhile(text.substr(length, 2), [](char c) { return ":|\\"sv.contains(c); });
        const std::string_view segment = takeWhile(text.substr(length + separator.size()), isTokenCharacter);
        if (separator.empty() || separator.ends_with('\\') || segment.starts_with('/') || !isGenerated(segment))
            return text.substr(0, length);
        length += separator.size() + segment.size();
    }
}

std::string_view matchScheme(std::string_view text)
{
    const std::string_view rest = removeScheme(text);
    if (rest.size() == text.size())
        return {};
    const std::string_view token = takeToken(rest);
    const std::string scheme = toLowerCase(text.substr(0, 5));
    const bool isCredential = scheme == "beare" ? token.size() >= minSecretLength
        : scheme == "basic"                     ? token.size() % 4 == 0 && mayBeGenerated(token)
                                                : isGenerated(token);
    return isCredential ? token : ""sv;
}

std::string_view matchVendorKey(std::string_view text, bool isPathSegment)
{
    const std::string_view prefix = findVendorPrefix(text);
    if (prefix.empty())
        return {};
    const bool hasDots = prefix == "eyJ" || prefix.ends_with('.');
    const std::string_view token =
        takeWhile(text, [hasDots](char c) { return isWordCharacter(c) || (hasDots && c == '.'); });
    const std::string_view body = token.substr(prefix.size());
    const bool isCredential = prefix == "eyJ"        ? token.contains('.') && mayBeGenerated(body)
        : prefix.starts_with("sk") && !isPathSegment ? mayBeGenerated(body)
                                                     : isGenerated(body);
    return isCredential ? token : ""sv;
}

/// The value at the start of `text`, which follows a credential's name: `=value`, `": "value"` or `:value`.
std::string_view matchValue(std::string_view text)
{
    const bool isEncoded = toLowerCase(text.substr(0, 3)) == "%3d";
    const std::string_view separator = isEncoded ? text.substr(0, 3)
        : text.starts_with('_')                  ? text.substr(0, 1)
                                                 : takeWhile(text, [](char c) { return "=\"'\\: []"sv.contains(c); });
    if (separator.find_first_of("=:_%") == std::string_view::npos)
        return {};
    text = removeScheme(text.substr(separator.size()));
    const bool isQuoted = separator.ends_with('"') || separator.ends_with('\'');
    if (!isQuoted && !isEncoded && !separator.ends_with('=')) {
        // A key segment or a sentence, as in `token:bucket` or `token: expired`.
        const std::string_view value = takeWhile(text, [](char c) { return isTokenCharacter(c) && c != '/'; });
        const bool isUuid = value.size() == 36 && std::ranges::count(value, '-') == 4;
        return isGenerated(value) || isUuid ? value : ""sv;
    }
    const std::string_view value = text.substr(0, text.find_first_of(isQuoted ? "\"'\\" : "\"'\\&,;| \t\r\n"));
    return value.size() >= minSecretLength && !value.starts_with('<') && !value.starts_with('$') ? value : ""sv;
}

std::string_view matchNamedValue(std::string_view text)
{
    // An underscore may be part of the name, or separate it from the value.
    const std::string_view word = takeWhile(text.substr(0, maxFieldNameLength), isWordCharacter);
    for (std::size_t length = 1; length <= word.size(); ++length) {
        if (length < word.size() && word[length] != '_')
            continue;
        if (const std::string_view value = matchValue(text.substr(length));
            !value.empty() && isCredentialField(word.substr(0, length)))
            return value;
    }
    return {};
}

/// The password of `user:password@host`.
std::string_view matchUrlPassword(std::string_view authority)
{
    const std::string_view login = takeWhile(authority, [](char c) { return !"@/ \"'"sv.contains(c); });
    return login.contains(':') && authority.substr(login.size()).starts_with('@') ? login.substr(login.find(':') + 1)
                                                                                  : ""sv;
}

std::string_view matchCredential(std::string_view before, std::string_view text)
{
    std::string_view secret = before.ends_with("://") ? matchUrlPassword(text) : ""sv;
    if (secret.empty())
        secret = matchScheme(text);
    if (secret.empty())
        secret = matchVendorKey(text, before.ends_with('/'));
    if (secret.empty() && !before.ends_with('-') && !before.ends_with('_'))
        secret = matchNamedValue(text);
    return secret;
}

} // namespace

bool isWordCharacter(char c)
{
    return isAlphanumeric(c) || c == '-' || c == '_';
}

bool isCredentialField(std::string_view name)
{
    // Suffixes, so that `token_count`, `prompt_tokens` and `api_key_id` are not credentials.
    constexpr std::array suffixes{
        "authorization"sv, "apikey"sv,          "accesskey"sv,  "authkey"sv,   "appkey"sv,   "secretkey"sv,
        "privatekey"sv,    "subscriptionkey"sv, "licensekey"sv, "secret"sv,    "password"sv, "passwd"sv,
        "passphrase"sv,    "token"sv,           "jwt"sv,        "bearer"sv,    "cookie"sv,   "cookies"sv,
        "credential"sv,    "credentials"sv,     "session"sv,    "sessionid"sv, "sessid"sv};
    std::string letters = toLowerCase(name);
    if (letters.starts_with("cookie_"))
        return true;
    std::erase_if(letters, std::not_fn(isAlphanumeric));
    for (const std::string_view qualifier : {"value"sv, "header"sv})
        letters.resize(letters.size() - (letters.ends_with(qualifier) ? qualifier.size() : 0));
    return std::ranges::any_of(suffixes, [&letters](std::string_view suffix) { return letters.ends_with(suffix); });
}

std::string_view removeScheme(std::string_view value)
{
    const auto scheme = std::ranges::find_if(schemes, [value](std::string_view candidate) {
        return std::ranges::equal(value.substr(0, candidate.size()), candidate, {}, toLower);
    });
    return value.substr(scheme == schemes.end() ? 0 : scheme->size());
}

std::string_view findVendorPrefix(std::string_view secret)
{
    const auto prefix = std::ranges::find_if(
        vendorPrefixes, [secret](std::string_view candidate) { return secret.starts_with(candidate); });
    return prefix == vendorPrefixes.end() ? ""sv : *prefix;
}

std::string_view findCredential(std::string_view text, std::size_t start)
{
    // Every distinct key name is checked on import, and most are shorter than the shortest shape.
    if (text.size() < "sk-"sv.size() + minSecretLength)
        return {};
    for (std::size_t index = start; index + minSecretLength < text.size(); ++index) {
        // Every shape and name starts with a letter, which may follow a percent-encoded separator.
        const bool followsEscape = index >= 3 && text[index - 3] == '%';
        if (isDigit(text[index]) || !isAlphanumeric(text[index])
            || (index > 0 && isAlphanumeric(text[index - 1]) && !followsEscape))
            continue;
        if (const std::string_view secret = matchCredential(text.substr(0, index), text.substr(index)); !secret.empty())
            return secret;
    }
    return {};
}

} // namespace sluice::secrets
