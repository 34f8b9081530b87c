#pragma once

#include "core/limiter/policy.h"

// Approximates any rule as one of the two forms that targets support: a bucket, or a window of whole seconds.
namespace sluice::exporter {

struct BucketApproximation {
    Rate rate;
    std::int64_t size = 0;
    /// How long a request may wait for tokens beyond `size`.
    Micros maxWait = 0;
    /// Requests within `size` are queued behind earlier ones.
    bool queues = false;
    bool refillsInSteps = false;

    /// The number of requests in a burst that can wait beyond `size`. 0 if `maxWait` is infinite.
    [[nodiscard]] std::int64_t getWaitCapacity() const;
};

struct WindowApproximation {
    std::int64_t limit = 0;
    std::int64_t seconds = 0;
};

/// A window becomes a bucket whose size is the limit and which refills in one window.
BucketApproximation approximateAsBucket(const Policy& policy, std::size_t rule);
/// A bucket becomes a window whose length is the refill time. Rounding to seconds preserves the long-term rate.
WindowApproximation approximateAsWindow(const Policy& policy, std::size_t rule);

/// An integer count per integer number of seconds, both at most `maxValue`. It equals `rate` whenever possible.
Rate toWholeSecondRate(const Rate& rate, std::int64_t maxValue);
bool isSameRate(const Rate& left, const Rate& right);
/// The nearest integer from 1 to `maxCount`.
std::int64_t roundToCount(double value, std::int64_t maxCount = maxSupportedCount);

} // namespace sluice::exporter
