#include "core/exporter/targets/targets.h"

#include "core/base/i18n.h"

namespace sluice::exporter {
namespace {

struct LimitsStrategy {
    std::string_view className;
    /// The equivalent Sluice algorithm.
    std::string_view algorithm;
    bool canCountRejected = false;
};

LimitsStrategy chooseStrategy(const RuleParameters& rule)
{
    if (std::holds_alternative<WeightedParameters>(rule))
        return {"SlidingWindowCounterRateLimiter", "sliding-counter"};
    if (const auto* counter = std::get_if<CounterParameters>(&rule);
        counter != nullptr && counter->windowKind != WindowKind::Extended)
        return {"FixedWindowRateLimiter", "first-hit-window", true};
    return {"MovingWindowRateLimiter", "sliding-log"};
}

} // namespace

std::string writePythonLimits(ExportContext& context)
{
    std::string rules;
    for (std::size_t rule = 0; rule < context.getRuleCount(); ++rule) {
        const RuleParameters& parameters = context.getPolicy().getParameters()[rule];
        const LimitsStrategy strategy = chooseStrategy(parameters);
        const WindowApproximation window = context.toWindow(rule, strategy.algorithm);
        const std::string limit = std::to_string(window.limit);
        const std::string seconds = std::to_string(window.seconds);
        const bool countsRejected = context.getPolicy().getRuleProperties(rule).countsRejected;
        const bool targetCountsRejected = countsRejected && strategy.canCountRejected;
        if (countsRejected != targetCountsRejected)
            context.addDifference(rule, formatMessage("Rejected requests are not counted."));
        if (const auto* log = std::get_if<LogParameters>(&parameters); log != nullptr && !log->hasClosedEdge)
            context.addDifference(rule, formatMessage("A request exactly one window old still counts."));
        if (strategy.algorithm == "sliding-counter") {
            context.addDifference(rule,
                                  formatMessage("In Redis, the limits library starts windows at a key's first request "
                                                "instead of aligning them to the clock."));
            context.markUnmodelled();
        }
        rules +=
            formatTemplate("            Rule(\n                strategies.%1(store),\n"
                           "                RateLimitItemPerSecond(%2, %3, namespace=\"%4\"),\n"
                           "                fields=[%5],\n                counts_rejected=%6,\n            ),\n",
                           strategy.className, limit, seconds, analysis::getRedisKeyPrefix(rule),
                           context.formatKeyFields(rule, R"("%1")", ", "), targetCountsRejected ? "True" : "False");
        context.addDeployedRule(rule,
                                formatTemplate("%1 limit=%2 window=%3s count-rejected=%4 %5", strategy.algorithm, limit,
                                               seconds, targetCountsRejected ? "true" : "false",
                                               strategy.algorithm == "sliding-log" ? "edge=closed" : ""));
    }
    return context.formatHeading("#", formatTemplate("A rate limiter for Python's limits, exported by Sluice."))
        + formatTemplate(scripts::readResource("export/rate_limit.py.in"), rules);
}

} // namespace sluice::exporter
