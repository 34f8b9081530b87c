#include "core/exporter/exporter.h"

#include "core/analysis/replay.h"
#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/exporter/targets/targets.h"

#include <numeric>

namespace sluice::exporter {
namespace {

traffic::Column<Outcome> computeOutcomes(traffic::Trace trace, const Policy& policy)
{
    trace.retry.reset();
    trace.nodes.reset();
    return analysis::replayTrace(trace, policy, analysis::DelayStorage::Discard).outcomes;
}

std::int64_t countMismatches(std::span<const Outcome> left, std::span<const Outcome> right)
{
    return std::inner_product(left.begin(), left.end(), right.begin(), std::int64_t{0}, std::plus(),
                              std::not_equal_to());
}

} // namespace

std::span<const ExportTarget> getExportTargets()
{
    static const std::vector<ExportTarget> targets{
        {"nginx", "nginx", "limit_req.conf", {"limit-req", "nginx-limit-req"}, false, writeNginx, true},
        {"lua",
         markTranslatable("Redis Lua script"),
         "rate_limit.lua",
         {"redis-lua", "lua-redis", "redis", "redis-script"},
         true,
         writeLua},
        {"redis-cell",
         "redis-cell",
         "cl_throttle.txt",
         {"cl.throttle", "cl-throttle", "cell", "rediscell"},
         true,
         writeRedisCell},
        {"rate-limiter-flexible",
         "rate-limiter-flexible",
         "rate_limit.js",
         {"node-rate-limiter-flexible", "rlf", "node", "nodejs", "js"},
         true,
         writeRateLimiterFlexible},
        {"limits", "Python limits", "rate_limit.py", {"python-limits", "python", "py"}, true, writePythonLimits},
        {"go",
         "Go x/time/rate",
         "ratelimit.go",
         {"x/time/rate", "golang.org/x/time/rate", "go-x/time/rate", "x-time-rate", "go-x-time-rate", "go-rate",
          "golang"},
         true,
         writeGo},
        {"envoy",
         "Envoy",
         "envoy_rate_limit.yaml",
         {"envoy-local", "envoy-local-rate-limit", "envoy-local-ratelimit"},
         false,
         writeEnvoy,
         true},
        {"spring",
         "Spring Cloud Gateway",
         "application.yaml",
         {"spring-cloud-gateway", "spring-gateway", "spring-cloud", "scg"},
         false,
         writeSpring,
         true},
    };
    return targets;
}

const ExportTarget& findExportTarget(std::string_view name)
{
    std::string normalized = toLowerCase(trimWhitespace(name));
    std::ranges::replace_if(normalized, [](char c) { return c == '_' || c == ' '; }, '-');
    std::vector<std::string> names;
    std::vector<std::string> aliases;
    for (const ExportTarget& target : getExportTargets()) {
        if (target.name == normalized || std::ranges::count(target.aliases, normalized) > 0)
            return target;
        names.push_back(target.name);
        std::ranges::copy(target.aliases, std::back_inserter(aliases));
    }
    const bool isNearAlias =
        findClosestMatch(normalized, names).empty() && !findClosestMatch(normalized, aliases).empty();
    throw InputError(formatMessage("Unknown export target %1. %2", quoteText(name),
                                   formatSuggestion(normalized, isNearAlias ? aliases : names)));
}

ExportResult exportPolicy(const Policy& policy, std::string_view target, const ClientProfile& audience)
{
    const ExportTarget& chosen = findExportTarget(target);
    ExportContext context(policy, chosen, audience);
    chosen.write(context);
    // Write twice: the differences are in the user's language, but the exported comments are always in English.
    const ScopedEnglishLocale english;
    ExportContext englishContext(policy, chosen, audience);
    return {chosen.write(englishContext), context.getDifferences(), context.getDeployedPolicy()};
}

ExportEffect computeExportEffect(const traffic::Trace& traffic, const Policy& policy, std::string_view target,
                                 const ClientProfile& audience)
{
    const ExportTarget& chosen = findExportTarget(target);
    const ExportResult exported = exportPolicy(policy, target, audience);
    if (!exported.deployedPolicy)
        return {std::nullopt,
                formatMessage("Sluice has no model of this policy on %1, so it cannot count the decisions that differ.",
                              chosen.title)};
    const traffic::Trace trace = removeExemptClients(traffic, audience);
    const bool dropsCosts =
        !chosen.supportsCosts && std::ranges::any_of(trace.costs, [](Cost cost) { return cost != 1; });
    traffic::Trace targetTrace = trace;
    if (dropsCosts)
        targetTrace.costs = {};
    const traffic::Column<Outcome> intended = computeOutcomes(trace, policy);
    const traffic::Column<Outcome> deployed = computeOutcomes(targetTrace, *exported.deployedPolicy);
    const std::int64_t count = countMismatches(intended, deployed);
    const std::string total = formatCount(std::ssize(trace.times));
    std::string summary = count == 0
        ? formatMessage("On this traffic, all %1 decisions are the same.", total)
        : formatMessage("On this traffic, %1 of %2 decisions would differ.", formatCount(count), total) + " "
            + formatMessage("In total, the export would refuse %1 and the policy refuses %2.",
                            formatCount(std::ranges::count_if(deployed, isRefused)),
                            formatCount(std::ranges::count_if(intended, isRefused)));
    if (dropsCosts)
        summary = formatMessage("The export enforces a different limit: the policy counts costs, but %1 counts each "
                                "request as 1. Choose a target that supports costs.",
                                chosen.title)
            + " " + summary;
    else if (count > 0 && exported.differences.empty())
        summary += formatMessage(" The only cause is timestamp rounding in %1.", chosen.title);
    if (trace.size() < traffic.size())
        summary += " " + formatMessage("Exempt clients are excluded.");
    return {count, summary};
}

} // namespace sluice::exporter
