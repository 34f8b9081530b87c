#include "core/exporter/targets/targets.h"

#include "core/base/i18n.h"

namespace sluice::exporter {

std::string writeGo(ExportContext& context)
{
    std::string rules;
    for (std::size_t rule = 0; rule < context.getRuleCount(); ++rule) {
        BucketApproximation bucket = context.toBucket(rule);
        bucket.refillsInSteps = false;
        const Rate rate = toWholeSecondRate(bucket.rate, maxSupportedCount);
        context.reportRateRounding(rule, bucket.rate, rate);
        bucket.rate = rate;
        std::string waitOption = bucket.queues ? ", queues: true" : "";
        if (bucket.maxWait == infiniteDuration)
            waitOption = ", maxWait: rate.InfDuration";
        else if (bucket.maxWait > 0)
            waitOption = formatTemplate(", maxWait: %1 * time.Microsecond", std::to_string(bucket.maxWait));
        rules +=
            formatTemplate("\t{limit: %1.0 / %2, burst: %3%4, fields: []string{%5}},\n", std::to_string(rate.count),
                           std::to_string(rate.period / second), std::to_string(bucket.size), waitOption,
                           context.formatKeyFields(rule, R"("%1")", ", "));
        context.addDeployedBucket(rule, bucket);
    }
    return context.formatHeading("//",
                                 formatTemplate("A rate limiter for Go's golang.org/x/time/rate, exported by Sluice."))
        + formatTemplate(scripts::readResource("export/ratelimit.go.in"), rules);
}

} // namespace sluice::exporter
