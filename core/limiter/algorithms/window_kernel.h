#pragma once

#include "core/base/text.h"
#include "core/limiter/keyed_rule_adapter.h"
#include "core/limiter/rule_parameters.h"

namespace sluice {

/// The base of the window kernels: the level is a count that must not exceed the limit, and no request is delayed.
class WindowKernel {
public:
    explicit WindowKernel(const WindowParameters& parameters)
        : m_limit(parameters.limit)
        , m_window(parameters.window)
        , m_countsRejected(parameters.countsRejected)
    {
    }

    [[nodiscard]] static double toUsedAmount(Level level) { return static_cast<double>(level); }
    [[nodiscard]] static Micros getDelay(Level, Cost) { return 0; }
    [[nodiscard]] bool canAdmit(const auto&, Micros, Level level, Cost cost) const { return level + cost <= m_limit; }
    [[nodiscard]] std::int64_t getRemaining(const auto&, Micros, Level level) const
    {
        return std::max<Level>(0, m_limit - level);
    }

protected:
    [[nodiscard]] std::int64_t getLimit() const { return m_limit; }
    [[nodiscard]] Micros getWindow() const { return m_window; }
    [[nodiscard]] Micros getAlignedEnd(Micros time) const { return time - time % m_window + m_window; }

    [[nodiscard]] std::string formatSummary(Level level, Cost cost) const
    {
        return formatMessage("%1 counted + %2 against a limit of %3", formatCount(level), formatCount(cost),
                             formatCount(m_limit));
    }

    /// `pattern` describes the rule, with %1 for the limit, %2 for the window and %3 for the worst case.
    [[nodiscard]] RuleProperties makeProperties(std::int64_t maxCost, std::string_view pattern,
                                                std::vector<std::pair<std::string, std::int64_t>> luaParameters) const
    {
        std::string description =
            formatMessage(pattern, formatCount(m_limit), formatPeriod(m_window), formatCount(maxCost));
        if (m_countsRejected)
            description += formatMessage(" Rejected requests count too.");
        luaParameters.insert(luaParameters.end(), {{"limit", m_limit}, {"window", m_window}});
        return {.size = m_limit,
                .countsRejected = m_countsRejected,
                .worstCase = {m_window, maxCost},
                .description = description,
                .luaParameters = std::move(luaParameters)};
    }

private:
    std::int64_t m_limit;
    Micros m_window;
    bool m_countsRejected;
};

} // namespace sluice
