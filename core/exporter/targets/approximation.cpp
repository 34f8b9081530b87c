#include "core/exporter/targets/approximation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sluice::exporter {
namespace {

BucketApproximation convertNginxRule(const NginxParameters& rule, bool delays)
{
    if (!delays || rule.delay == 0)
        return {.rate = rule.rate, .size = rule.burst + 1, .queues = delays};
    return {rule.rate, rule.delay + 1,
            multiplyDivide(rule.burst - rule.delay, rule.rate.period, rule.rate.count).getCeiling()};
}

} // namespace

std::int64_t BucketApproximation::getWaitCapacity() const
{
    const Rate reducedRate = reduceRate(rate);
    return maxWait == infiniteDuration ? 0 : multiplyDivide(maxWait, reducedRate.count, reducedRate.period).quotient;
}

BucketApproximation approximateAsBucket(const Policy& policy, std::size_t rule)
{
    const RuleParameters& parameters = policy.getParameters()[rule];
    const RuleProperties& properties = policy.getRuleProperties(rule);
    if (const auto window = findWindow(parameters))
        return {{properties.size, *window}, properties.size};
    if (const auto* nginx = std::get_if<NginxParameters>(&parameters))
        return convertNginxRule(*nginx, properties.canDelay);
    const auto& bucket = std::get<BucketParameters>(parameters);
    return {bucket.rate, bucket.capacity, bucket.maxWait, properties.canDelay && bucket.maxWait == 0,
            !properties.drainsContinuously};
}

WindowApproximation approximateAsWindow(const Policy& policy, std::size_t rule)
{
    const BucketApproximation bucket = approximateAsBucket(policy, rule);
    if (isWindowRule(policy.getParameters()[rule]) && bucket.rate.period % second == 0)
        return {bucket.size, bucket.rate.period / second};
    const double perSecond = bucket.rate.getPerSecond();
    const std::int64_t seconds =
        roundToCount(static_cast<double>(bucket.size + bucket.getWaitCapacity()) / perSecond, 3660 * day / second);
    return {roundToCount(perSecond * static_cast<double>(seconds)), seconds};
}

Rate toWholeSecondRate(const Rate& rate, std::int64_t maxValue)
{
    const std::int64_t maxSeconds = std::min(maxValue, maxSupportedDuration / second);
    if (rate.decimals == 0 && rate.period % second == 0 && rate.count <= maxValue && rate.period / second <= maxSeconds)
        return rate;
    const Rate reducedRate = reduceRate(rate);
    const std::int64_t divisor = std::gcd(reducedRate.period, second);
    if (reducedRate.count <= maxValue / (second / divisor) && reducedRate.period / divisor <= maxSeconds)
        return {reducedRate.count * (second / divisor), reducedRate.period / divisor * second};
    const std::int64_t seconds = roundToCount(1000 / rate.getPerSecond(), maxSeconds);
    return {roundToCount(rate.getPerSecond() * static_cast<double>(seconds), maxValue), seconds * second};
}

bool isSameRate(const Rate& left, const Rate& right)
{
    return reduceRate(left) == reduceRate(right);
}

std::int64_t roundToCount(double value, std::int64_t maxCount)
{
    return std::llround(std::clamp(value, 1.0, static_cast<double>(maxCount)));
}

} // namespace sluice::exporter
