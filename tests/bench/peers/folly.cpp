#include "tests/bench/peers/peers.h"

#if __has_include(<folly/TokenBucket.h>)
#include <folly/TokenBucket.h>
#endif

namespace sluice::bench {

std::optional<std::int64_t> countFollyRejections([[maybe_unused]] const traffic::Trace& trace,
                                                 [[maybe_unused]] const Policy& bucket)
{
#if __has_include(<folly/TokenBucket.h>)
    // In units where the rate is 1, folly's doubles hold only integers, so its result is exact too.
    const Rate rate = reduceRate(bucket.getRules().front().getRate("rate"));
    const auto token = static_cast<double>(rate.period);
    const auto speed = static_cast<double>(rate.count);
    const double burst = token * static_cast<double>(bucket.getRuleProperties(0).size);
    std::vector<folly::DynamicTokenBucket> buckets(trace.getPrimaryKeyColumn().names->size());
    const std::span<const KeyId> keys = trace.getPrimaryKeyColumn().ids;
    const Micros start = trace.times.front();
    std::int64_t rejected = 0;
    for (std::size_t event = 0; event < keys.size(); ++event) {
        const double now = burst + static_cast<double>(trace.times[event] - start) * speed;
        rejected += buckets[keys[event]].consume(token, 1, burst, now) ? 0 : 1;
    }
    return rejected;
#else
    return std::nullopt;
#endif
}

} // namespace sluice::bench
