#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/notation/clause.h"

#include <algorithm>

namespace sluice {
namespace {

using Kind = Setting::Kind;

std::int64_t requireInRange(const Setting& setting, std::int64_t number)
{
    const std::int64_t clamped = std::clamp(number, setting.minValue, setting.maxValue);
    if (clamped == number)
        return number;
    const std::string bound = formatValue(setting, clamped);
    throw InputError(number < clamped ? formatMessage("must be at least %1. Try %2=%1.", bound, setting.name)
                                      : formatMessage("must be at most %1. Try %2=%1.", bound, setting.name));
}

std::int64_t parseSwitch(const std::string& word)
{
    if (word == "true" || word == "yes" || word == "on" || word == "1")
        return 1;
    if (word == "false" || word == "no" || word == "off" || word == "0")
        return 0;
    throw InputError(formatMessage("%1 is neither true nor false.", quoteText(word)));
}

std::int64_t parseChoice(const Setting& setting, const std::string& word)
{
    const auto found = std::ranges::find(setting.choices, word);
    if (found == setting.choices.end())
        throw InputError(
            formatMessage("Unknown value %1. %2", quoteText(word), formatSuggestion(word, setting.choices)));
    return found - setting.choices.begin();
}

std::string parseFields(std::string_view text)
{
    std::vector<std::string> fields;
    for (const std::string_view field : split(text, '+')) {
        if (trimWhitespace(field).empty() && !text.empty())
            throw InputError(formatMessage("%1 has an empty field name next to '+'.", quoteText(text)));
        fields.emplace_back(trimWhitespace(field));
        std::ranges::replace(fields.back(), ' ', '_');
    }
    return join(fields, "+");
}

SettingValue parseByKind(const Setting& setting, std::string_view text)
{
    const std::string lower = toLowerCase(text);
    switch (setting.kind) {
    case Kind::Count:
        return requireInRange(setting, parseCount(text));
    case Kind::Duration:
        return requireInRange(setting, parseDuration(text));
    case Kind::Wait:
        return lower == "forever" ? infiniteDuration : parseDuration(text);
    case Kind::Rate:
        return parseRate(text);
    case Kind::Switch:
    case Kind::Flag:
        return parseSwitch(lower);
    case Kind::Choice:
        return parseChoice(setting, lower);
    case Kind::Fields:
        return parseFields(lower);
    case Kind::Name:
        break;
    }
    if (text.find_first_of(" \t=") != std::string_view::npos)
        throw InputError(formatMessage("%1 must not contain spaces or '='.", quoteText(text)));
    return std::string(text);
}

} // namespace

SettingValue parseValue(const Setting& setting, std::string_view text)
{
    try {
        return parseByKind(setting, trimWhitespace(text));
    } catch (const InputError& error) {
        throw InputError(formatMessage("%1: %2", setting.name, error.what()));
    }
}

std::string formatValue(const Setting& setting, const SettingValue& value)
{
    if (const auto* rate = std::get_if<Rate>(&value))
        return formatRate(*rate, setting.countSuffix);
    if (const auto* text = std::get_if<std::string>(&value))
        return *text;
    const std::int64_t number = std::get<std::int64_t>(value);
    switch (setting.kind) {
    case Kind::Duration:
    case Kind::Wait:
        return number == infiniteDuration ? "forever" : formatDuration(number);
    case Kind::Switch:
    case Kind::Flag:
        return number != 0 ? "true" : "false";
    case Kind::Choice:
        return setting.choices.at(static_cast<std::size_t>(number));
    default:
        return std::to_string(number);
    }
}

} // namespace sluice
