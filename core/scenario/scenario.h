#pragma once

#include "core/limiter/policy.h"
#include "core/traffic/import_options.h"

#include <QStringList>

#include <map>

namespace sluice::scenario {

/// Where traffic comes from: files if there are any, otherwise a generator.
struct TrafficSource {
    QStringList files;
    std::string generator;
    traffic::ImportOptions import;
    /// Keep reading the files as they grow.
    bool follow = false;
    /// The retry strategy of rejected clients. Empty if they do not retry.
    std::string retry;
    /// The nodes that share the traffic. Empty for a single limiter.
    std::string nodes;

    bool operator==(const TrafficSource&) const = default;
};

/// The saved state of a simulation. It contains no server address, password or key name.
struct Scenario {
    struct ViewState {
        /// The digest of the selected key's name; the name itself may be a secret.
        QString keyDigest;
        Micros from = 0;
        Micros to = 0;
        Micros cursor = 0;
        std::size_t policyIndex = 0;

        bool operator==(const ViewState&) const = default;
    };

    TrafficSource traffic;
    std::vector<Policy> policies;
    /// Tuning targets by name, such as "max-rejected": "1%". "abusers" and "exempt" have one entry per line.
    std::map<std::string, std::string> targets;
    std::optional<ViewState> view;

    bool operator==(const Scenario&) const = default;
};

constexpr std::size_t maxPolicyCount = 8;
constexpr const char* scenarioSuffix = ".sluice";

/// Throws InputError, naming the file and the cause.
Scenario readScenario(const QString& path);
/// Replaces the file atomically. Throws InputError.
void writeScenario(const Scenario& scenario, const QString& path);

/// Replaces the first missing file with `replacementPath`, and looks for other missing files in its directory.
TrafficSource relinkMissingFiles(TrafficSource source, const QString& replacementPath);
/// The first file of `source` that does not exist, or an empty string.
QString findMissingFile(const TrafficSource& source);

} // namespace sluice::scenario
