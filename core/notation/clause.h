#pragma once

#include "core/base/units.h"

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

// Policies and generated traffic share one notation: `name setting=value ... and name setting=value ...`. A
// ClauseSchema declares one name and its settings; parsing, printing, help and editors all use it.
namespace sluice {

struct Setting {
    enum class Kind : std::uint8_t {
        Count,
        Duration,
        Wait, ///< A duration or `forever`.
        Rate,
        Switch, ///< Printed as `name=true`.
        Flag,   /// A switch printed without a value.
        Choice, /// Stored as an index into `choices`.
        Fields, /// Case-insensitive names joined by `+`.
        Name,
    };

    std::string name;
    Kind kind = Kind::Count;
    std::string help;
    /// Used when the setting is omitted. A setting without a default is required.
    std::optional<std::string> defaultValue = std::nullopt;
    std::int64_t minValue = 0;
    std::int64_t maxValue = maxSupportedCount;
    std::vector<std::string> choices = {};
    /// Printed after a rate's count: the "r" of nginx's 10r/s.
    std::string countSuffix = {};
    /// The setting applies to the whole line, whichever clause contains it, and is stored on the last clause.
    bool appliesToLine = false;
};

using SettingValue = std::variant<std::int64_t, Rate, std::string>;

/// Throws InputError, naming the setting.
SettingValue parseValue(const Setting& setting, std::string_view text);
std::string formatValue(const Setting& setting, const SettingValue& value);

struct ClauseSchema {
    std::string name;
    std::string title;
    std::string summary;
    /// Example settings, also used as initial values.
    std::string example;
    std::vector<Setting> settings;
    std::vector<std::string> aliases = {};
};

/// A schema with a value for each of its settings.
struct Clause {
    const ClauseSchema* schema = nullptr;
    std::vector<SettingValue> values;

    [[nodiscard]] bool hasSetting(std::string_view setting) const;
    [[nodiscard]] const SettingValue& getValue(std::string_view setting) const;
    SettingValue& getValue(std::string_view setting);
    /// The value of a count, duration, switch or choice.
    [[nodiscard]] std::int64_t getNumber(std::string_view setting) const
    {
        return std::get<std::int64_t>(getValue(setting));
    }
    [[nodiscard]] const Rate& getRate(std::string_view setting) const { return std::get<Rate>(getValue(setting)); }
    [[nodiscard]] const std::string& getText(std::string_view setting) const
    {
        return std::get<std::string>(getValue(setting));
    }
    bool operator==(const Clause&) const = default;
};

struct Grammar {
    /// The noun for a schema in error messages, such as "algorithm".
    std::string schemaNoun;
    std::vector<const ClauseSchema*> schemas;
    std::size_t maxClauseCount = 8;
};

/// Throws InputError, naming the invalid token and a suggested correction.
std::vector<Clause> parseClauses(std::string_view line, const Grammar& grammar);
std::string formatClauses(std::span<const Clause> clauses);

} // namespace sluice
