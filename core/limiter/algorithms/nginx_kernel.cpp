// nginx's limit_req: whole milliseconds, thousandths of a request, and every division rounded down.

#include "core/base/input_error.h"
#include "core/limiter/algorithms/bucket_description.h"
#include "core/limiter/keyed_rule_adapter.h"
#include "core/limiter/rule_parameters.h"

#include <cmath>

namespace sluice {
namespace {

constexpr Level unitsPerRequest = 1000;

/// Thousandths of a request per second, as nginx rounds them.
std::int64_t toNginxRate(const Rate& rate)
{
    constexpr double maxPerSecond = 1e9;
    if (rate.decimals == 0 && (rate.period == second || rate.period == minute) && rate.getPerSecond() <= maxPerSecond)
        return rate.count * unitsPerRequest / (rate.period / second);
    const std::int64_t perMinute = std::llround(std::clamp(rate.getPerSecond() * 60, 1.0, maxPerSecond * 60));
    const Rate nearest = perMinute % 60 == 0 ? Rate{perMinute / 60, second} : Rate{perMinute, minute};
    throw InputError(
        formatMessage("rate: nginx accepts only an integer number of requests per second or minute. The nearest is %1.",
                      formatRate(nearest, "r")));
}

/// The level is nginx's stored excess plus one request, so that 0 means a full quota. The excess of the next request
/// then equals the level.
class NginxKernel {
public:
    struct State {
        Level level = 0;
        Micros time = 0;
    };
    static constexpr bool ignoresCost = true;

    explicit NginxKernel(const NginxParameters& parameters)
        : m_rate(toNginxRate(parameters.rate))
        , m_burst(parameters.burst * unitsPerRequest)
        , m_delayThreshold(parameters.nodelay ? maxLevel : parameters.delay * unitsPerRequest)
        , m_maxDrainMillis(getDrainMillis(maxLevel))
    {
        if (parameters.nodelay && parameters.delay != 0)
            throw InputError(formatMessage("nodelay and delay= cannot be combined. Remove one of them."));
        if (getDrainMillis(m_burst + unitsPerRequest) > maxSupportedDuration / millisecond)
            throw InputError(
                formatMessage("burst takes too long to drain at this rate. The maximum is %1.",
                              std::to_string(maxSupportedDuration / second * m_rate / unitsPerRequest - 1)));
    }

    [[nodiscard]] Level getLevel(const State& state, Micros time) const
    {
        return std::max<Level>(0,
                               state.level - std::min(getElapsedMillis(state, time), m_maxDrainMillis) * m_rate / 1000);
    }

    [[nodiscard]] static double toUsedAmount(Level level) { return static_cast<double>(level) / unitsPerRequest; }
    [[nodiscard]] bool canAdmit(const State&, Micros, Level level, Cost) const { return level <= m_burst; }

    [[nodiscard]] Micros getDelay(Level level, Cost) const
    {
        return std::max<Level>(0, level - m_delayThreshold) * 1000 / m_rate * millisecond;
    }

    static void charge(State& state, Micros time, Level level, Cost) { state = {level + unitsPerRequest, time}; }

    [[nodiscard]] std::int64_t getRemaining(const State&, Micros, Level level) const
    {
        // A delay that rounds down to 0 ms counts as no delay.
        const Level maxUndelayedLevel = std::min(m_burst, m_delayThreshold + (m_rate - 1) / 1000);
        return level > maxUndelayedLevel ? 0 : (maxUndelayedLevel - level) / unitsPerRequest + 1;
    }

    [[nodiscard]] std::optional<Micros> getEarliestAdmitTime(const State& state, Micros, Level, Cost) const
    {
        return getTimeAtLevel(state, m_burst);
    }
    [[nodiscard]] Micros getResetTime(const State& state) const { return getTimeAtLevel(state, 0); }
    [[nodiscard]] Micros getNextBreakpoint(const State& state, Micros) const { return getResetTime(state); }

    void migrateState(const NginxKernel& oldKernel, State& state, Micros time) const
    {
        const Level maxDrainableLevel = std::min(m_rate, unitsPerRequest) * (maxSupportedDuration / second);
        state = {std::min(oldKernel.getLevel(state, time), maxDrainableLevel), time};
    }

    [[nodiscard]] static std::optional<State> restoreState(std::span<const std::int64_t> stored)
    {
        return stored.size() == 2 && stored[0] <= maxLevel ? std::optional(State{stored[0], stored[1]}) : std::nullopt;
    }

    [[nodiscard]] Explanation explain(const State& state, Micros time, Level level, Cost) const
    {
        return {
            formatMessage("excess %1 against a burst of %2", formatThousandths(level), formatThousandths(m_burst)),
            level == 0
                ? formatMessage("Earlier requests have drained, so there is no excess.")
                : formatMessage(
                      "Stored excess %1, minus %2 drained in %3 ms at %4 per second, plus 1 for this request, is %5.",
                      formatThousandths(state.level - unitsPerRequest), formatThousandths(state.level - level),
                      formatCount(getElapsedMillis(state, time)), formatThousandths(m_rate), formatThousandths(level))};
    }

    [[nodiscard]] RuleProperties getProperties() const
    {
        const std::int64_t size = m_burst / unitsPerRequest + 1;
        const double interval = static_cast<double>(second * unitsPerRequest) / static_cast<double>(m_rate);
        const Micros worstInterval = chooseDescriptionInterval(size, interval);
        const WorstCase worstCase{worstInterval, size + worstInterval / second * m_rate / unitsPerRequest};
        const Micros maxDelay = getDelay(m_burst, 1);
        std::string description = describeBucket(size, interval, worstCase);
        if (maxDelay > 0)
            description += formatMessage(" Requests in a burst after the first %1 are delayed by up to %2.",
                                         formatCount(getRemaining({}, 0, 0)), formatDisplayDuration(maxDelay));
        return {.size = size,
                .canDelay = maxDelay > 0,
                .drainsContinuously = true,
                .worstCase = worstCase,
                .description = description,
                .luaParameters = {{"rate", m_rate},
                                  {"burst", m_burst},
                                  {"delayThreshold", m_delayThreshold},
                                  {"maxDuration", maxSupportedDuration}}};
    }

private:
    /// Greater than the maximum burst.
    static constexpr Level maxLevel = 2'000'000'000 * unitsPerRequest;

    static std::int64_t getElapsedMillis(const State& state, Micros time)
    {
        return time / millisecond - state.time / millisecond;
    }
    [[nodiscard]] std::int64_t getDrainMillis(Level fill) const { return divideRoundingUp(fill * 1000, m_rate); }

    [[nodiscard]] Micros getTimeAtLevel(const State& state, Level level) const
    {
        return (state.time / millisecond + getDrainMillis(state.level - level)) * millisecond;
    }

    static std::string formatThousandths(Level thousandths)
    {
        const std::string fraction =
            std::to_string(unitsPerRequest + std::abs(thousandths) % unitsPerRequest).substr(1);
        return (thousandths < 0 ? "-" : "") + formatCount(std::abs(thousandths) / unitsPerRequest)
            + (fraction == "000" ? "" : "." + fraction);
    }

    std::int64_t m_rate;
    Level m_burst;
    Level m_delayThreshold;
    std::int64_t m_maxDrainMillis;
};

} // namespace

std::unique_ptr<KeyedRule> makeKernelRule(const NginxParameters& parameters)
{
    return makeKeyedRule(NginxKernel(parameters));
}

} // namespace sluice
