#include "core/base/i18n.h"
#include "core/exporter/targets/targets.h"
#include "core/limiter/nginx/nginx_config.h"

namespace sluice::exporter {
namespace {

constexpr std::int64_t maxNginxNumber = 1'000'000'000;
/// Represents max-wait=forever. nginx runs out of connections long before this.
constexpr std::int64_t maxQueueLength = 1'000'000;

/// nginx rejects an explicit burst=0 or delay=0, although they are its defaults.
std::string formatLimitOptions(const NginxParameters& limit)
{
    return (limit.burst > 0 ? " burst=" + std::to_string(limit.burst) : "") + (limit.nodelay ? " nodelay" : "")
        + (limit.delay > 0 ? " delay=" + std::to_string(limit.delay) : "");
}

Rate approximateRate(ExportContext& context, std::size_t rule, const Rate& requested)
{
    const std::int64_t perMinute = roundToCount(requested.getPerSecond() * 60, maxNginxNumber * 60);
    const Rate rate = perMinute % 60 == 0 ? Rate{perMinute / 60, second} : Rate{perMinute, minute};
    context.reportRateRounding(rule, requested, rate);
    if (const std::int64_t thousandths = perMinute * 1000 / 60; thousandths * 60 != perMinute * 1000)
        context.addDifference(
            rule,
            formatMessage("nginx rounds %1 down to %2.", formatRate(rate, "r"), formatRate({thousandths, second, 3})));
    else if (rate.period == minute)
        context.addDifference(
            rule,
            formatMessage(
                "With a rate in r/m, nginx loses up to 0.001 requests to rounding for each request that passes."));
    return rate;
}

NginxParameters approximateLimit(ExportContext& context, std::size_t rule)
{
    if (const auto* nginx = std::get_if<NginxParameters>(&context.getPolicy().getParameters()[rule]))
        return *nginx;
    const BucketApproximation bucket = context.toBucket(rule, maxNginxNumber);
    const Rate rate = approximateRate(context, rule, bucket.rate);
    if (bucket.maxWait == 0)
        return {rate, bucket.size - 1, !bucket.queues};
    const std::int64_t queueLength = std::min(
        bucket.maxWait == infiniteDuration ? maxQueueLength : bucket.getWaitCapacity(), maxNginxNumber - bucket.size);
    const Rate reducedRate = reduceRate(bucket.rate);
    if (queueLength != bucket.getWaitCapacity()
        || multiplyDivide(bucket.maxWait, reducedRate.count, reducedRate.period).remainder != 0)
        context.addDifference(
            rule,
            formatMessage("nginx limits the queue length, not the delay: here to %1 requests per key.",
                          formatCount(queueLength)));
    return {rate, bucket.size - 1 + queueLength, false, bucket.size - 1};
}

std::string resolveVariable(ExportContext& context, std::size_t rule, const std::string& field)
{
    // A token may be in any of several headers, so it goes through resolveHeader(), which reports that.
    const auto known = std::ranges::find_if(getNginxVariables(), [&](const NginxVariable& variable) {
        return variable.field == field || variable.name == field;
    });
    if (known != getNginxVariables().end() && field != "token")
        return std::string(known->name);
    if (field == "route") {
        context.addDifference(rule, formatMessage("nginx has no routes, so each path is counted separately."));
        context.markUnmodelled();
        return "uri";
    }
    if (field.starts_with("arg_") || field.starts_with("cookie_"))
        return sanitizeIdentifier(field);
    return "http_" + sanitizeIdentifier(context.resolveHeader(rule, field));
}

std::string formatZoneKey(ExportContext& context, std::size_t rule)
{
    std::vector<std::string> variables;
    for (const std::string& field : context.getKeyFields(rule))
        variables.push_back("$" + resolveVariable(context, rule, field));
    if (variables.empty())
        return std::string(globalKey);
    // nginx does not limit a request whose key is empty, so append a literal to any key that may be empty.
    const std::string key = join(variables, "|");
    return key == "$binary_remote_addr" ? key : formatTemplate(R"("%1|")", key);
}

} // namespace

std::string writeNginx(ExportContext& context)
{
    std::string exempt;
    for (const std::string& network : context.takeExemptAddresses())
        exempt += formatTemplate("    %1 1;\n", network);
    std::string zones = exempt.empty() ? "" : formatTemplate(scripts::readResource("export/exempt.conf.in"), exempt);
    std::string limits;
    for (std::size_t rule = 0; rule < context.getRuleCount(); ++rule) {
        const NginxParameters limit = approximateLimit(context, rule);
        const std::string zone = "sluice_" + std::to_string(rule + 1);
        const std::string rate = std::to_string(limit.rate.count) + (limit.rate.period == second ? "r/s" : "r/m");
        zones += formatTemplate("limit_req_zone %1 zone=%2:10m rate=%3;\n",
                                exempt.empty() ? formatZoneKey(context, rule) : "$sluice_key", zone, rate);
        limits += formatTemplate("limit_req zone=%1%2;\n", zone, formatLimitOptions(limit));
        context.addDeployedRule(rule, formatTemplate("nginx rate=%1%2", rate, formatLimitOptions(limit)));
    }
    context.reportNoFallback();
    return context.formatHeading("#", formatTemplate("A rate limit for nginx's limit_req, exported by Sluice."))
        + formatTemplate(scripts::readResource("export/limit_req.conf.in"), zones, limits);
}

} // namespace sluice::exporter
