#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/tune/algorithm_template.h"

#include <cmath>
#include <functional>
#include <set>

namespace sluice::tune {
namespace {

/// Round integers up to `maxValue`. A higher `granularity` gives more values per decade.
std::vector<std::int64_t> listRoundNumbers(int granularity, std::int64_t maxValue)
{
    std::set<std::int64_t> counts;
    const std::vector<std::int64_t> mantissas = granularity == 0
        ? std::vector<std::int64_t>{100, 150, 200, 300, 500, 800}
        : std::vector<std::int64_t>{100, 120, 150, 200, 250, 300, 400, 500, 600, 800};
    for (std::int64_t decade = 1; decade <= maxValue; decade *= 10) {
        for (std::int64_t digits = 100; digits < 1000; ++digits) {
            const bool isRound =
                granularity > 2 || (granularity == 2 ? digits % 10 == 0 : std::ranges::count(mantissas, digits) > 0);
            if (isRound && decade * digits % 100 == 0 && decade * digits / 100 <= maxValue)
                counts.insert(decade * digits / 100);
        }
    }
    return {counts.begin(), counts.end()};
}

/// Values, keyed by magnitude.
template <class Item> using ValueScale = std::map<double, Item>;

/// The number of values to try. Unless isExact, fewer may be chosen to keep them round.
struct SampleCount {
    std::size_t maxCount;
    bool isExact;
};

/// Picks values from `low` to `high` on the coarsest scale that has enough of them. Widens the range if none has.
template <class Item>
std::vector<Item> sampleValues(const std::function<ValueScale<Item>(int)>& makeScale, double low, double high,
                               SampleCount requested)
{
    std::size_t count = requested.maxCount;
    for (int granularity = 0;; ++granularity) {
        const ValueScale<Item> scale = makeScale(granularity);
        auto first = scale.upper_bound(low);
        auto end = scale.lower_bound(high);
        first = first == scale.begin() ? first : std::prev(first);
        end = end == scale.end() ? end : std::next(end);
        auto available = static_cast<std::size_t>(std::distance(first, end));
        if (!requested.isExact && granularity == 1)
            count = std::min(count, std::max<std::size_t>(available, 12));
        // Prefer a few round values outside the range to non-round values inside it.
        if ((granularity == 0 ? available < count : available * 2 < count) && granularity < 2)
            continue;
        for (; available < count && end != scale.end(); ++available)
            ++end;
        for (; available < count && first != scale.begin(); ++available)
            --first;
        if (available < count && granularity < 3)
            continue;
        if (available < count)
            throw InputError(formatMessage(
                "This algorithm has fewer than %1 distinct values to try. Use a smaller grid.", std::to_string(count)));
        std::vector<Item> chosen;
        for (std::size_t step = 0; step < count; ++step)
            chosen.push_back(
                std::next(first,
                          static_cast<std::ptrdiff_t>(
                              count == 1 ? available - 1 : (step * (available - 1) + (count - 1) / 2) / (count - 1)))
                    ->second);
        return chosen;
    }
}

std::vector<SettingValue> chooseRates(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate,
                                      SampleCount count, double maxSize)
{
    const auto makeScale = [&](int granularity) {
        ValueScale<SettingValue> rates;
        for (const Micros period : {second, minute, hour}) {
            for (const std::int64_t value : listRoundNumbers(granularity, period == second ? 1'000'000'000 : 59)) {
                const Rate rate{value, period};
                // nginx has no r/h, and a slow bucket cannot be both large and exact.
                if ((period != hour || algorithmTemplate.getRateOrWindowSetting().countSuffix.empty())
                    && maxSize / rate.getPerSecond() < 1e9)
                    rates.emplace(rate.getPerSecond(), rate);
            }
        }
        return rates;
    };
    const double maxRate = dataset.computeOrdinaryPeak(second) * 1.5;
    return sampleValues<SettingValue>(
        makeScale, std::clamp(dataset.computeOrdinaryPeak(hour) / 3600 / 4, maxRate / 3000, maxRate / 30), maxRate,
        count);
}

std::vector<SettingValue> chooseWindows(const TuningDataset& dataset, SampleCount count)
{
    const auto makeScale = [](int granularity) {
        ValueScale<SettingValue> windows;
        for (const Micros unit : {second, minute, hour, day}) {
            const std::int64_t maxValue = unit == day ? 3000 : unit == hour ? 23 : 59;
            for (const std::int64_t value : granularity > 0 ? listRoundNumbers(granularity, maxValue)
                     : unit == hour                         ? std::vector<std::int64_t>{1, 3, 6, 12}
                                                            : std::vector<std::int64_t>{1, 2, 5, 10, 30})
                windows.emplace(static_cast<double>(value * unit), value * unit);
        }
        return windows;
    };
    const Micros length =
        dataset.getTrace().times.empty() ? 0 : dataset.getTrace().times.back() - dataset.getTrace().times.front();
    return sampleValues<SettingValue>(makeScale, second, static_cast<double>(std::clamp(length / 4, minute, hour)),
                                      count);
}

} // namespace

GridShape GridShape::parse(std::string_view text)
{
    std::string lower = toLowerCase(text);
    if (const std::size_t sign = lower.find("×"); sign != std::string::npos)
        lower.replace(sign, std::string_view("×").size(), 1, 'x');
    const auto dimensions = split(lower, 'x');
    if (dimensions.size() != 2)
        throw InputError(formatMessage(
            "%1 is not a valid grid. Use RxB, for R rates or windows by B sizes, as in 32x32.", quoteText(text)));
    const auto parseDimension = [](std::string_view digits) {
        return static_cast<std::size_t>(
            std::get<std::int64_t>(parseValue({.name = "grid", .minValue = 1, .maxValue = maxDimension}, digits)));
    };
    return {parseDimension(dimensions[0]), parseDimension(dimensions[1])};
}

CandidateGrid buildGrid(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate, GridShape shape)
{
    if (algorithmTemplate.ignoresCosts() && !dataset.getTrace().costs.empty())
        return buildGrid(
            dataset.copyWithTraffic(traffic::Trace{.times = dataset.getTrace().times, .keys = dataset.getTrace().keys}),
            algorithmTemplate, shape);
    const bool isExact = shape.columnCount > 0;
    if (!isExact)
        shape = {algorithmTemplate.isBucket() ? 24U : 10U, 32};
    CandidateGrid grid{algorithmTemplate, {}, {}};
    double maxSize = 0;
    if (algorithmTemplate.isBucket()) {
        maxSize = std::max(2 * dataset.computeOrdinaryPeak(second), dataset.computeOrdinaryPeak(minute)) * 2.5;
        grid.ratesOrWindows =
            chooseRates(dataset, algorithmTemplate, {shape.columnCount, isExact}, std::min(maxSize, 1e12));
    } else {
        grid.ratesOrWindows = chooseWindows(dataset, {shape.columnCount, isExact});
        // An extended window may last for the whole trace.
        const bool extended = algorithmTemplate.getAlgorithm().windowKind == WindowKind::Extended;
        maxSize = 2.5
            * dataset.computeOrdinaryPeak(extended ? maxSupportedDuration
                                                   : std::get<Micros>(grid.ratesOrWindows.back()));
    }
    auto maxExactSize = static_cast<std::int64_t>(std::clamp(maxSize * 100, 1e5, 1e12));
    for (const SettingValue& rateOrWindow : grid.ratesOrWindows)
        maxExactSize = algorithmTemplate.findMaxExactSize(rateOrWindow, maxExactSize);
    const auto makeScale = [maxExactSize](int granularity) {
        ValueScale<std::int64_t> sizes;
        // Make the setting's value round, rather than the size, since that is what users type.
        for (const std::int64_t value :
             listRoundNumbers(granularity, std::min<std::int64_t>(maxExactSize - 1, 1'000'000'000'000)))
            sizes.emplace(static_cast<double>(value), value);
        return sizes;
    };
    const double minSize = dataset.getTrace().costs.empty() ? 1 : dataset.computeOrdinaryPeak(1) / 8;
    for (const std::int64_t setting : sampleValues<std::int64_t>(makeScale, std::max({1.0, minSize, maxSize / 1e5}),
                                                                 maxSize, {shape.rowCount, isExact}))
        grid.sizes.push_back(setting + 1 - algorithmTemplate.getSizeSetting().minValue);
    return grid;
}

} // namespace sluice::tune
