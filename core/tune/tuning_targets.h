#pragma once

#include "core/base/number_format.h"
#include "core/base/units.h"
#include "core/traffic/client_list.h"

#include <map>
#include <optional>
#include <set>
#include <span>

namespace sluice::tune {

/// Unparsed targets by name, as in a scenario file.
using TargetStrings = std::map<std::string, std::string>;

/// Stored in billionths, so that comparisons are exact.
struct Fraction {
    std::int64_t billionths = 0;

    /// This fraction of `total`, rounded down.
    [[nodiscard]] std::int64_t applyTo(std::int64_t total) const { return total * billionths / 1'000'000'000; }
    [[nodiscard]] std::string toString() const;
    bool operator==(const Fraction&) const = default;
};

struct TargetSetting {
    std::string name;
    std::string title;
    std::string help;
    std::string example;
};

/// The targets that a policy must meet, and the classification of clients.
struct TuningTargets {
    /// The maximum fraction of ordinary clients' requests that are rejected.
    std::optional<Fraction> maxRejected;
    /// The maximum fraction of ordinary clients with any rejection.
    std::optional<Fraction> maxKeysLimited;
    /// The maximum delay of an ordinary client's request.
    std::optional<Micros> maxDelay;
    /// The maximum backend load from all clients, in any interval as long as the rate's period.
    std::optional<Rate> maxPeak;

    /// A client that exceeds this in any interval as long as the rate's period is an abuser.
    std::optional<Rate> abuseThreshold;
    /// A client's own entry takes precedence over a network, and then `exempt` over `abusers`.
    traffic::ClientList abusers;
    traffic::ClientList exempt;

    /// Throws InputError, which identifies the target by `labelMember`. Unknown names are ignored.
    static TuningTargets parse(const TargetStrings& targetStrings,
                               std::string TargetSetting::* labelMember = &TargetSetting::name);
    [[nodiscard]] bool hasTarget() const { return maxRejected || maxKeysLimited || needsLoadMetrics(); }
    /// Delay and peak load require a full, time-ordered replay of each candidate.
    [[nodiscard]] bool needsLoadMetrics() const { return maxDelay || maxPeak; }
    /// Returns a copy, with the default targets if none is set.
    [[nodiscard]] TuningTargets applyDefaults() const;
    /// "at most 1% of requests rejected and …"
    [[nodiscard]] std::string formatDescription() const;
    bool operator==(const TuningTargets&) const = default;
};

/// The targets that users enter. Flags and input fields are generated from these.
std::span<const TargetSetting> getTargetSettings();
/// Throws InputError for an unknown name.
void validateTargetNames(const TargetStrings& targetStrings);

/// `listName` is "abusers" or "exempt". Throws InputError for a malformed network.
traffic::ClientList getClientList(const TargetStrings& targetStrings, const std::string& listName);
void setClientList(TargetStrings& targetStrings, const std::string& listName, std::span<const std::string> entries);
/// Moves a key to the named list as a digest, or with an empty `listName` removes it from both lists.
void markClient(TargetStrings& targetStrings, const traffic::KeyNames& names, KeyId key, const std::string& listName);

double getCountPerPeriod(const Rate& rate);

} // namespace sluice::tune
