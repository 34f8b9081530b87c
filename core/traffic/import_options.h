#pragma once

#include <span>
#include <string>
#include <vector>

namespace sluice::traffic {

/// Import options as the user typed them. An empty value selects the default. See getImportSettings().
struct ImportOptions {
    std::string format;
    std::string time;
    std::string key;
    std::string cost;
    std::string hops;
    std::string ipv4Prefix;
    std::string ipv6Prefix;
    std::string where;
    std::string from;
    std::string to;
    std::string times;
    std::string dateOrder;
    std::string timeUnit;
    /// The `key=` of each rule that will run on the trace. Unused columns are not imported.
    std::vector<std::string> ruleKeys;

    bool operator==(const ImportOptions&) const = default;
};

struct ImportSetting {
    /// The command-line flag, and the member name in a scenario file.
    std::string name;
    std::string ImportOptions::* value;
    std::string help;
    /// Describes what an empty value means.
    std::string defaultValue;
    std::vector<std::string> choices = {};
};

/// The command line, the GUI and scenario files are all built from this table.
std::span<const ImportSetting> getImportSettings();

} // namespace sluice::traffic
