#include "core/tune/tuning_targets.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <QString>

#include <charconv>
#include <cmath>
#include <ranges>

namespace sluice::tune {
namespace {

Fraction parsePercentage(std::string_view text)
{
    const bool percent = text.ends_with('%');
    const std::string_view digits = trimWhitespace(text.substr(0, text.size() - (percent ? 1 : 0)));
    double number = -1;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc() || end != digits.data() + digits.size() || std::isnan(number) || number < 0
        || number > 100)
        throw InputError(formatMessage("%1 is not a percentage from 0% to 100%, such as 0.5%.", quoteText(text)));
    if (!percent && number != 0)
        throw InputError(
            formatMessage("%1 could be a fraction, a count or a percentage. Write it with a % sign.", quoteText(text)));
    return {std::llround(number * 1e7)};
}

} // namespace

traffic::ClientList getClientList(const TargetStrings& targetStrings, const std::string& listName)
{
    const auto list = targetStrings.find(listName);
    if (list == targetStrings.end() || list->second.empty())
        return {};
    return traffic::ClientList(std::ranges::to<std::vector<std::string>>(split(list->second, '\n')));
}

void setClientList(TargetStrings& targetStrings, const std::string& listName, std::span<const std::string> entries)
{
    if (entries.empty())
        targetStrings.erase(listName);
    else
        targetStrings[listName] = join(entries, "\n");
}

std::string Fraction::toString() const
{
    return QString::number(static_cast<double>(billionths) / 1e7, 'g', 9).toStdString() + '%';
}

TuningTargets TuningTargets::parse(const TargetStrings& targetStrings, std::string TargetSetting::* labelMember)
{
    TuningTargets targets{.abusers = getClientList(targetStrings, "abusers"),
                          .exempt = getClientList(targetStrings, "exempt")};
    const auto readTarget = [&](const char* name, auto& value, auto parseText) {
        try {
            if (const auto found = targetStrings.find(name);
                found != targetStrings.end() && !trimWhitespace(found->second).empty())
                value = parseText(trimWhitespace(found->second));
        } catch (const InputError& error) {
            const TargetSetting& setting = *std::ranges::find(getTargetSettings(), name, &TargetSetting::name);
            throw InputError(formatMessage("%1: %2", formatMessage(setting.*labelMember), error.what()));
        }
    };
    readTarget("max-rejected", targets.maxRejected, parsePercentage);
    readTarget("max-keys-hit", targets.maxKeysLimited, parsePercentage);
    readTarget("max-delay", targets.maxDelay, parseDuration);
    readTarget("max-peak", targets.maxPeak, parseRate);
    readTarget("abuse-above", targets.abuseThreshold, parseRate);
    return targets;
}

TuningTargets TuningTargets::applyDefaults() const
{
    TuningTargets targets = *this;
    if (!hasTarget()) {
        targets.maxRejected = parsePercentage("0.1%");
        targets.maxKeysLimited = parsePercentage("1%");
    }
    return targets;
}

std::string TuningTargets::formatDescription() const
{
    std::vector<std::string> parts;
    if (maxRejected)
        parts.push_back(formatMessage("%1 of ordinary requests rejected", maxRejected->toString()));
    if (maxKeysLimited)
        parts.push_back(formatMessage("%1 of ordinary clients limited", maxKeysLimited->toString()));
    if (maxDelay)
        parts.push_back(formatMessage("%1 of delay", formatDisplayDuration(*maxDelay)));
    if (maxPeak)
        parts.push_back(formatMessage("%1 of backend load in any %2", formatAmount(getCountPerPeriod(*maxPeak)),
                                      formatPeriod(maxPeak->period)));
    return formatMessage("at most %1", join(parts, ", "));
}

std::span<const TargetSetting> getTargetSettings()
{
    static const std::vector<TargetSetting> settings{
        {"max-rejected", "Requests rejected", "Maximum percentage of ordinary clients' requests that may be rejected",
         "0.1%"},
        {"max-keys-hit", "Clients limited", "Maximum percentage of ordinary clients that may have any request rejected",
         "1%"},
        {"max-delay", "Delay", "Maximum delay of an ordinary client's request", "500ms"},
        {"max-peak", "Backend peak",
         "Maximum backend load from all clients, in any interval as long as the rate's period", "200/s"},
        {"abuse-above", "Abuse threshold", "Clients that ever exceed this rate are abusers, and should be limited",
         "600/m"},
    };
    return settings;
}

void validateTargetNames(const TargetStrings& targetStrings)
{
    std::vector<std::string> names{"abusers", "exempt", "algorithm"};
    std::ranges::transform(getTargetSettings(), std::back_inserter(names), &TargetSetting::name);
    for (const auto& [name, value] : targetStrings) {
        if (std::ranges::count(names, name) == 0)
            throw InputError(formatMessage("Unknown target %1. %2", quoteText(name), formatSuggestion(name, names)));
    }
}

void markClient(TargetStrings& targetStrings, const traffic::KeyNames& names, KeyId key, const std::string& listName)
{
    const std::string digest = traffic::computeKeyDigest(names, key);
    for (const std::string name : {"abusers", "exempt"}) {
        std::vector<std::string> entries = getClientList(targetStrings, name).getEntries();
        std::erase_if(entries, [&](const std::string& entry) {
            return entry == digest || entry == names[key] || entry == names.getUnmasked(key);
        });
        if (name == listName)
            entries.push_back(digest);
        setClientList(targetStrings, name, entries);
    }
}

double getCountPerPeriod(const Rate& rate)
{
    return static_cast<double>(rate.count) / std::pow(10, rate.decimals);
}

} // namespace sluice::tune
