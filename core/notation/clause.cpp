#include "core/notation/clause.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/base/whitespace.h"

#include <algorithm>

namespace sluice {
namespace {

using Kind = Setting::Kind;
using TokenSpan = std::span<const std::string>;

constexpr std::size_t maxLineLength = 4096;

std::size_t findSettingIndex(const ClauseSchema& schema, std::string_view setting)
{
    return static_cast<std::size_t>(std::ranges::find(schema.settings, setting, &Setting::name)
                                    - schema.settings.begin());
}

bool isDefaultValue(const Setting& setting, const SettingValue& value)
{
    return setting.defaultValue && parseValue(setting, *setting.defaultValue) == value;
}

std::string normalizeName(std::string_view token)
{
    std::string name = toLowerCase(token);
    std::ranges::replace(name, '_', '-');
    return name;
}

/// Splits at spaces, except those around `=`, `+` and `/`, and drops commas between settings.
std::vector<std::string> tokenizeLine(std::string_view line)
{
    std::string normalized = normalizeWhitespace(line);
    std::ranges::replace_if(normalized, [](char c) { return c == '\t' || c == '\n' || c == '\r' || c == ';'; }, ' ');
    std::vector<std::string> tokens;
    const auto isJoiningChar = [](char c) { return c == '=' || c == '+' || c == '/'; };
    for (std::string_view token : split(normalized, ' ')) {
        token.remove_suffix(token.ends_with(',') ? 1 : 0);
        if (token.empty())
            continue;
        const bool isSetting = token.find('=') != std::string_view::npos;
        if (!tokens.empty() && (isJoiningChar(token.front()) || (isJoiningChar(tokens.back().back()) && !isSetting)))
            tokens.back() += token;
        else
            tokens.emplace_back(token);
    }
    return tokens;
}

/// Removes the schema name from the front of `tokens`. The name may span several tokens: "token bucket".
const ClauseSchema& consumeSchema(TokenSpan& tokens, const Grammar& grammar)
{
    for (std::size_t count = std::min<std::size_t>(tokens.size(), 3); count > 0; --count) {
        const std::string name = normalizeName(join(tokens.first(count), "-"));
        for (const ClauseSchema* schema : grammar.schemas) {
            if (schema->name == name || std::ranges::count(schema->aliases, name) > 0) {
                tokens = tokens.subspan(count);
                return *schema;
            }
        }
    }
    const ClauseSchema& first = *grammar.schemas.front();
    if (tokens.empty() || tokens.front().find('=') != std::string::npos)
        throw InputError(formatMessage("Specify the %1 first, as in: %2 %3", formatMessage(grammar.schemaNoun),
                                       first.name, first.example));
    std::vector<std::string> names;
    std::ranges::transform(grammar.schemas, std::back_inserter(names), &ClauseSchema::name);
    throw InputError(formatMessage("Unknown %1 %2. %3", formatMessage(grammar.schemaNoun), quoteText(tokens.front()),
                                   formatSuggestion(normalizeName(tokens.front()), names)));
}

/// Whether `token` continues a rate or duration that contains spaces: "1000 per day", "1 minute".
bool continuesValue(const Setting& setting, const std::string& token)
{
    const std::string lower = toLowerCase(token);
    const bool hasTimeUnit = setting.kind == Kind::Rate || setting.kind == Kind::Duration || setting.kind == Kind::Wait;
    return hasTimeUnit && lower.find('=') == std::string::npos
        && (isDurationUnit(lower) || (lower[0] >= '0' && lower[0] <= '9') || lower == "per" || lower == "every"
            || lower.starts_with("r/") || lower.starts_with("req") || lower.starts_with("tokens") || lower == "rps");
}

Clause parseClause(TokenSpan tokens, const Grammar& grammar)
{
    const ClauseSchema& schema = consumeSchema(tokens, grammar);
    std::vector<std::optional<std::string>> inputValues(schema.settings.size());
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        const std::size_t equalsIndex = token->find('=');
        const std::string name = normalizeName(token->substr(0, equalsIndex));
        const std::size_t index = findSettingIndex(schema, name);
        if (index == schema.settings.size()) {
            std::vector<std::string> names;
            std::ranges::transform(schema.settings, std::back_inserter(names), &Setting::name);
            throw InputError(
                formatMessage("%1 has no setting %2. %3", schema.name, quoteText(name), formatSuggestion(name, names)));
        }
        const Setting& setting = schema.settings[index];
        const bool isSwitch = setting.kind == Kind::Switch || setting.kind == Kind::Flag;
        if (inputValues[index])
            throw InputError(formatMessage("%1 is given twice. Keep one.", name));
        if (token->ends_with('=') || (equalsIndex == std::string::npos && !isSwitch))
            throw InputError(
                formatMessage("%1 needs '=' and a value, as in: %2 %3", name, schema.name, schema.example));
        std::string text = equalsIndex == std::string::npos ? "true" : token->substr(equalsIndex + 1);
        while (token + 1 != tokens.end() && continuesValue(setting, token[1]))
            text.append(" ").append(*++token);
        inputValues[index] = text;
    }

    Clause clause{&schema, {}};
    for (std::size_t i = 0; i < inputValues.size(); ++i) {
        const Setting& setting = schema.settings[i];
        const auto& text = inputValues[i] ? inputValues[i] : setting.defaultValue;
        if (!text)
            throw InputError(formatMessage("%1 needs %2=, as in: %1 %3", schema.name, setting.name, schema.example));
        clause.values.push_back(parseValue(setting, *text));
    }
    return clause;
}

void moveLineSettings(Clause& from, Clause& to)
{
    for (const Setting& setting : from.schema->settings) {
        if (setting.appliesToLine && setting.defaultValue && !isDefaultValue(setting, from.getValue(setting.name))) {
            to.getValue(setting.name) = from.getValue(setting.name);
            from.getValue(setting.name) = parseValue(setting, *setting.defaultValue);
        }
    }
}

} // namespace

bool Clause::hasSetting(std::string_view setting) const
{
    return findSettingIndex(*schema, setting) < values.size();
}

const SettingValue& Clause::getValue(std::string_view setting) const
{
    return values.at(findSettingIndex(*schema, setting));
}

SettingValue& Clause::getValue(std::string_view setting)
{
    return values.at(findSettingIndex(*schema, setting));
}

std::vector<Clause> parseClauses(std::string_view line, const Grammar& grammar)
{
    if (line.size() > maxLineLength)
        throw InputError(formatMessage("The line is longer than %1 characters.", formatCount(maxLineLength)));
    const std::vector<std::string> tokens = tokenizeLine(line);
    std::vector<Clause> clauses;
    for (auto begin = tokens.begin();;) {
        const auto end =
            std::find_if(begin, tokens.end(), [](const auto& token) { return toLowerCase(token) == "and"; });
        if (clauses.size() == grammar.maxClauseCount)
            throw InputError(
                formatMessage("At most %1 clauses can be joined by 'and'.", std::to_string(grammar.maxClauseCount)));
        if (begin == end && !tokens.empty())
            throw InputError(formatMessage("'and' requires a clause on each side."));
        clauses.push_back(parseClause({begin, end}, grammar));
        if (clauses.size() > 1)
            moveLineSettings(clauses[clauses.size() - 2], clauses.back());
        if (end == tokens.end())
            return clauses;
        begin = end + 1;
    }
}

std::string formatClauses(std::span<const Clause> clauses)
{
    std::vector<std::string> parts;
    for (const Clause& clause : clauses) {
        std::string& text = parts.emplace_back(clause.schema->name);
        for (const Setting& setting : clause.schema->settings) {
            const SettingValue& value = clause.getValue(setting.name);
            if (isDefaultValue(setting, value))
                continue;
            text.append(" ").append(setting.name);
            if (setting.kind != Kind::Flag)
                text.append("=").append(formatValue(setting, value));
        }
    }
    return join(parts, " and ");
}

} // namespace sluice
