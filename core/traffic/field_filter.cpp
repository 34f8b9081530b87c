#include "core/traffic/field_filter.h"

#include "core/base/glob.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace sluice::traffic {
namespace {

bool matchesWildcard(std::string_view pattern, std::string_view text)
{
    return matchesGlob(text, pattern, GlobSyntax::Filter);
}

/// Finds the substring of `text` that `masked` stands for, and returns it in lower case. A digest may be of the
/// logged value, as in a key name, or of its lower case, as maskConditions() writes it.
std::optional<std::string> findSecret(const secrets::MaskedValue& masked, std::string_view text, bool startsText,
                                      bool endsText)
{
    const std::string lower = toLowerCase(text);
    for (std::size_t start = 0; start < text.size() && (start == 0 || !startsText); ++start) {
        for (std::size_t length = text.size() - start; length > 0; length = endsText ? 0 : length - 1) {
            const std::string_view candidate = std::string_view(lower).substr(start, length);
            if (candidate.ends_with(masked.tail) && candidate.starts_with(masked.head)
                && (secrets::computeDigest(candidate) == masked.digest
                    || secrets::computeDigest(text.substr(start, length)) == masked.digest))
                return std::string(candidate);
        }
    }
    return std::nullopt;
}

/// Like matchesWildcard(), for a pattern that may contain masked values.
bool matchesMasked(std::string_view pattern, std::string_view text)
{
    if (matchesWildcard(pattern, text))
        return true;
    const auto masked = secrets::findMaskedValue(pattern);
    if (!masked)
        return false;
    const std::string_view before(pattern.data(), masked->whole.data());
    const std::string_view after = pattern.substr(before.size() + masked->whole.size());
    const auto secret = findSecret(*masked, text, before.empty(), after.empty());
    return secret && matchesMasked(std::format("{}{}{}", before, *secret, after), text);
}

/// Splits at spaces, apart from the one in a value such as `Bearer TOKEN`.
std::vector<std::string_view> splitConditions(std::string_view conditions)
{
    std::vector<std::string_view> parts;
    bool followsScheme = false;
    for (const std::string_view word : split(conditions, ' ')) {
        if (followsScheme && !word.empty())
            parts.back() = {parts.back().data(), word.data() + word.size()};
        else
            parts.push_back(word);
        const std::string_view name = parts.back().substr(0, parts.back().find('='));
        followsScheme = name != parts.back() && secrets::isCredentialField(name)
            && secrets::removeScheme(std::string(word.substr(word.find_last_of("=,") + 1)) + ' ').empty();
    }
    return parts;
}

/// Masks each run of literal characters on its own, so that the wildcards keep their meaning.
std::string maskPattern(std::string_view pattern, bool isCredential)
{
    std::string masked;
    const auto isWildcard = [](char c) { return c == '*' || c == '?'; };
    for (const auto chunk :
         pattern | std::views::chunk_by([&](char a, char b) { return isWildcard(a) == isWildcard(b); })) {
        const std::string_view literal(chunk);
        // A short literal beside a wildcard, as in `sk-*`, identifies no credential.
        const bool isSecret = !isWildcard(literal.front()) && (literal == pattern || literal.size() >= 8)
            && !secrets::findMaskedValue(literal) && (isCredential || secrets::tryMaskText(literal));
        masked += isSecret ? secrets::maskValue(toLowerCase(literal)) : literal;
    }
    return masked;
}

} // namespace

std::string maskConditions(std::string_view conditions)
{
    std::vector<std::string> masked;
    for (const std::string_view condition : splitConditions(conditions)) {
        const std::string_view name = condition.substr(0, condition.find('=') + 1);
        std::vector<std::string> patterns;
        for (const std::string_view pattern : split(condition.substr(name.size()), ','))
            patterns.push_back(maskPattern(pattern, secrets::isCredentialField(name)));
        masked.push_back(std::string(name) + join(patterns, ","));
    }
    return join(masked, " ");
}

std::vector<FieldFilter> FieldFilter::parse(std::string_view conditions, const RecordSchema& schema)
{
    std::vector<FieldFilter> filters;
    for (const std::string_view condition : splitConditions(conditions)) {
        if (condition.empty() || toLowerCase(condition) == "and")
            continue;
        const std::size_t equals = condition.find('=');
        if (equals == std::string_view::npos || equals == 0)
            throw InputError(formatMessage(
                "the filter %1 is not of the form path=/api/* or status!=4xx, with no spaces.", quoteText(condition)));
        FieldFilter& filter = filters.emplace_back();
        filter.m_negated = condition[equals - 1] == '!';
        filter.m_name = normalizeFieldName(condition.substr(0, equals - (filter.m_negated ? 1 : 0)));
        filter.m_field = requireFields(schema, filter.m_name).front();
        filter.m_isCredential = isCredentialColumn(schema, filter.m_field.column);
        for (const std::string_view value : split(condition.substr(equals + 1), ',')) {
            std::string& pattern = filter.m_patterns.emplace_back(toLowerCase(value));
            if (filter.m_field == findField(schema, "status")) {
                std::ranges::replace(pattern, 'x', '?');
                // Data frames write an integer column with missing values as floats.
                filter.m_patterns.push_back(pattern + ".0");
            }
            if (const auto network = value.contains('/') ? IpNetwork::parseChecked(value) : std::nullopt)
                filter.m_networks.push_back(*network);
            filter.m_hasMaskedValues = filter.m_hasMaskedValues || secrets::findMaskedValue(value);
            // Also match the canonical form of an IPv6 address. A pattern with a port matches only that port.
            if (const auto address = IpAddress::parse(value); address && filter.m_field.part == Field::Part::Client
                && std::ranges::count(value, ':') > 1 && !value.starts_with('['))
                filter.m_patterns.push_back(address->toString());
        }
    }
    return filters;
}

bool FieldFilter::matches(std::initializer_list<std::string_view> variants) const
{
    if (!m_isCredential && !m_hasMaskedValues && m_networks.empty())
        return (std::ranges::find_first_of(m_patterns, variants, matchesWildcard) != m_patterns.end()) != m_negated;
    const auto isInNetwork = [](const IpNetwork& network, std::string_view text) {
        return network.contains(text)
            || (text.find_first_of(", ") != std::string_view::npos && network.contains(getFirstListEntry(text)));
    };
    const auto matchesPattern = [this](std::string_view pattern, std::string_view text) {
        const auto matchesText = m_hasMaskedValues ? matchesMasked : matchesWildcard;
        return matchesText(pattern, text) || (m_isCredential && matchesText(pattern, secrets::removeScheme(text)));
    };
    return (std::ranges::find_first_of(m_patterns, variants, matchesPattern) != m_patterns.end()
            || std::ranges::find_first_of(m_networks, variants, isInNetwork) != m_networks.end())
        != m_negated;
}

} // namespace sluice::traffic
