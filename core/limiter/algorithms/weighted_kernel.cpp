// sliding-counter: the current window's count, plus the previous count weighted by the fraction of the window
// remaining.

#include "core/limiter/algorithms/window_kernel.h"

#include "core/base/i18n.h"

namespace sluice {
namespace {

class WeightedKernel : public WindowKernel {
public:
    /// The counts of the window that contains `time` and of the previous window.
    struct State {
        Micros time = 0;
        Level current = 0;
        Level previous = 0;
    };
    using WindowKernel::WindowKernel;

    [[nodiscard]] Level getLevel(const State& state, Micros time) const
    {
        const State advanced = advanceState(state, time);
        return multiplyDivide(advanced.previous, getAlignedEnd(time) - time, getWindow()).quotient + advanced.current;
    }

    /// The level before rounding down, which is what charts draw.
    [[nodiscard]] double getUnroundedUsage(const State& state, Micros time) const
    {
        const State advanced = advanceState(state, time);
        const DivisionResult weighted = multiplyDivide(advanced.previous, getAlignedEnd(time) - time, getWindow());
        return toUsedAmount(weighted.quotient + advanced.current)
            + toUsedAmount(weighted.remainder) / toUsedAmount(getWindow());
    }

    void charge(State& state, Micros time, Level, Cost cost) const
    {
        state = advanceState(state, time);
        state.current = std::min(state.current + cost, saturatedCount);
    }

    [[nodiscard]] std::optional<Micros> getEarliestAdmitTime(const State& state, Micros time, Level, Cost cost) const
    {
        if (cost > getLimit())
            return std::nullopt;
        const State advanced = advanceState(state, time);
        const std::int64_t maxCount = getLimit() - cost;
        if (advanced.current <= maxCount)
            return getAlignedEnd(time) - getMaxOverlap(advanced.previous, maxCount - advanced.current);
        return getAlignedEnd(time) + getWindow() - getMaxOverlap(advanced.current, maxCount);
    }

    [[nodiscard]] Micros getResetTime(const State& state) const
    {
        return state.current > 0 ? getAlignedEnd(state.time) + getWindow()
            : state.previous > 0 ? getAlignedEnd(state.time)
                                 : 0;
    }

    [[nodiscard]] Micros getNextBreakpoint(const State&, Micros time) const { return getAlignedEnd(time); }
    static void migrateState(const WeightedKernel& oldKernel, State& state, Micros time)
    {
        state = oldKernel.advanceState(state, time);
    }

    [[nodiscard]] static std::optional<State> restoreState(std::span<const std::int64_t> stored)
    {
        return stored.size() == 3 ? std::optional(State{stored[0], stored[1], stored[2]}) : std::nullopt;
    }

    [[nodiscard]] Explanation explain(const State& state, Micros time, Level level, Cost cost) const
    {
        const State advanced = advanceState(state, time);
        const double percent = 100 * toUsedAmount(getAlignedEnd(time) - time) / toUsedAmount(getWindow());
        return {formatSummary(level, cost),
                formatMessage("%1 in the previous window × %2% of the current window remaining, plus %3 in the current "
                              "window, is %4, which rounds down to %5.",
                              formatCount(advanced.previous), formatAmount(percent), formatCount(advanced.current),
                              formatAmount(getUnroundedUsage(state, time)), formatCount(level))};
    }

    [[nodiscard]] RuleProperties getProperties() const
    {
        RuleProperties properties = makeProperties(
            2 * getLimit(),
            markTranslatable("About %1 per %2, assuming that the previous window's requests were evenly distributed. "
                             "If they all arrived at its end, up to %3 can pass in any %2."),
            {});
        properties.drainsContinuously = true;
        return properties;
    }

private:
    [[nodiscard]] State advanceState(const State& state, Micros time) const
    {
        const Micros end = getAlignedEnd(state.time);
        if (time < end)
            return {time, state.current, state.previous};
        return {time, 0, time < end + getWindow() ? state.current : 0};
    }

    /// The maximum time remaining in a window at which `count`, weighted and rounded down, is at most `maxCount`.
    [[nodiscard]] Micros getMaxOverlap(Level count, std::int64_t maxCount) const
    {
        return multiplyDivide(maxCount + 1, getWindow(), count).getCeiling() - 1;
    }
};

} // namespace

std::unique_ptr<KeyedRule> makeKernelRule(const WeightedParameters& parameters)
{
    return makeKeyedRule(WeightedKernel(parameters));
}

} // namespace sluice
