#include "core/exporter/targets/targets.h"

#include "core/base/i18n.h"

namespace sluice::exporter {
namespace {

std::string resolveEnvoyHeader(ExportContext& context, std::size_t rule, const std::string& field)
{
    if (field == "path" || field == "route") {
        context.addDifference(
            rule, formatMessage("Envoy's path includes the query string, so each URL is counted separately."));
        context.markUnmodelled();
        return ":path";
    }
    if (field == "method" || field == "host")
        return field == "host" ? ":authority" : ":method";
    std::string header = context.resolveHeader(rule, field);
    context.addDifference(rule, formatMessage("A request without the header %1 is not limited.", header));
    return header;
}

/// A descriptor whose entries have no values creates a separate bucket for each key.
std::string formatBuckets(ExportContext& context, std::size_t rule, const std::string& bucket)
{
    std::string actions;
    std::string entries;
    for (const std::string& field : context.getKeyFields(rule)) {
        const std::string key = field == "client" ? "remote_address" : sanitizeIdentifier(field);
        actions += field == "client"
            ? "      - remote_address: {}\n"
            : formatTemplate("      - request_headers: {header_name: \"%1\", descriptor_key: \"%2\"}\n",
                             resolveEnvoyHeader(context, rule, field), key);
        entries += formatTemplate("      - key: \"%1\"\n", key);
    }
    if (entries.empty())
        return formatTemplate("    token_bucket: %1\n", bucket);
    return formatTemplate(scripts::readResource("export/envoy_descriptors.yaml.in"), actions, entries, bucket);
}

} // namespace

std::string writeEnvoy(ExportContext& context)
{
    std::string filters;
    for (std::size_t rule = 0; rule < context.getRuleCount(); ++rule) {
        const BucketApproximation bucket = context.toNonDelayingBucket(rule, std::numeric_limits<std::uint32_t>::max());
        const std::string parameters =
            formatTemplate("{max_tokens: %1, tokens_per_fill: %2, fill_interval: %3s}", std::to_string(bucket.size),
                           std::to_string(bucket.rate.count), std::to_string(bucket.rate.period / second));
        filters += formatTemplate(scripts::readResource("export/envoy_filter.yaml.in"), std::to_string(rule + 1),
                                  formatBuckets(context, rule, parameters));
        context.addDeployedBucket(rule, bucket);
    }
    context.reportSequentialCharging();
    context.reportNoFallback();
    return context.formatHeading("#", formatTemplate("A local rate limit for Envoy 1.34 or later, exported by Sluice."))
        + formatTemplate(scripts::readResource("export/envoy.yaml.in"), filters);
}

} // namespace sluice::exporter
