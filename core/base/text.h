#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

std::string translateAndSubstitute(std::string_view pattern, std::initializer_list<std::string_view> arguments);

/// Translates `pattern` and substitutes %1 to %9. Placeholders inside the arguments are not expanded.
template <class... Text> std::string formatMessage(std::string_view pattern, const Text&... arguments)
{
    return translateAndSubstitute(pattern, {std::string_view(arguments)...});
}

/// Replaces control characters, direction marks and invalid UTF-8 with \xNN. Reversible, unlike sanitizeText().
std::string escapeBytes(std::string_view bytes);

/// Returns the text to display instead of its argument, or nothing to display it unchanged.
using DisplayFilter = std::optional<std::string> (*)(std::string_view text);
/// Installs the filter that masks credentials in sanitizeText(). Returns true, for use in a static initializer.
bool setDisplayFilter(DisplayFilter filter) noexcept;

/// Untrusted bytes for display: credentials masked, truncated after `maxLength` bytes, and escaped.
std::string sanitizeText(std::string_view bytes, std::size_t maxLength = std::string_view::npos);

/// Sanitizes, truncates and quotes untrusted text for use in a message.
std::string quoteText(std::string_view bytes);

std::string toLowerCase(std::string_view text);

constexpr std::string_view trimWhitespace(std::string_view text)
{
    const auto isWhitespace = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && isWhitespace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isWhitespace(text.back()))
        text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// The candidate of which `input` is probably a misspelling, or an empty string.
std::string findClosestMatch(std::string_view input, std::span<const std::string> candidates);

/// "Did you mean 'burst'?" if a candidate is close to `input`, otherwise the list of candidates.
std::string formatSuggestion(std::string_view input, std::span<const std::string> candidates);

} // namespace sluice
