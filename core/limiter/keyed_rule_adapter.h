#pragma once

#include "core/limiter/keyed_rule.h"

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <memory>

namespace sluice {

/// An algorithm's arithmetic for one key. It is stateless and reads no clock. `state.time` is the time of the last
/// update. `time` is never before `state.time`, and `level` is always `kernel.getLevel(state, time)`.
template <class Kernel>
concept AlgorithmKernel = requires(const Kernel kernel, typename Kernel::State state, Micros time, Level level,
                                   Cost cost, std::span<const std::int64_t> stored) {
    { state.time } -> std::convertible_to<Micros>;
    { kernel.getProperties() } -> std::same_as<RuleProperties>;
    { kernel.getLevel(state, time) } -> std::same_as<Level>;
    { kernel.toUsedAmount(level) } -> std::same_as<double>;
    { kernel.canAdmit(state, time, level, cost) } -> std::same_as<bool>;
    { kernel.getDelay(level, cost) } -> std::same_as<Micros>;
    kernel.charge(state, time, level, cost);
    { kernel.getRemaining(state, time, level) } -> std::same_as<std::int64_t>;
    // Called only if canAdmit() is false. nullopt if the request can never be admitted.
    { kernel.getEarliestAdmitTime(state, time, level, cost) } -> std::same_as<std::optional<Micros>>;
    // The time from which the state no longer affects any decision.
    { kernel.getResetTime(state) } -> std::same_as<Micros>;
    // Called only for a time before getResetTime().
    { kernel.getNextBreakpoint(state, time) } -> std::same_as<Micros>;
    kernel.migrateState(kernel, state, time);
    { kernel.restoreState(stored) } -> std::same_as<std::optional<typename Kernel::State>>;
    { kernel.explain(state, time, level, cost) } -> std::same_as<Explanation>;
};

/// `condition ? a : b` using bit masks. Outcomes of interleaved keys are unpredictable, so a branch would be slow.
template <class T> T selectBranchless(bool condition, const T& a, const T& b)
{
    using Word = std::conditional_t<sizeof(T) % 8 == 0, std::uint64_t, std::uint8_t>;
    using Words = std::array<Word, sizeof(T) / sizeof(Word)>;
    const auto mask = static_cast<Word>(0 - Word{condition});
    const auto selectedWords = std::bit_cast<Words>(a);
    auto words = std::bit_cast<Words>(b);
    for (std::size_t i = 0; i < words.size(); ++i)
        words[i] ^= (words[i] ^ selectedWords[i]) & mask;
    return std::bit_cast<T>(words);
}

/// Implements KeyedRule with a kernel, adding the behaviour common to all algorithms.
template <AlgorithmKernel Kernel> class KeyedRuleAdapter final : public KeyedRule {
public:
    explicit KeyedRuleAdapter(Kernel kernel)
        : m_kernel(std::move(kernel))
    {
    }

    [[nodiscard]] RuleProperties getProperties() const override
    {
        RuleProperties properties = m_kernel.getProperties();
        properties.ignoresCost = isCharged(0);
        return properties;
    }

    void ensureKeyCount(std::size_t keyCount) override { m_states.resize(std::max(keyCount, m_states.size())); }

    [[nodiscard]] std::optional<Micros> checkRequest(KeyId key, Micros now, Cost cost) const override
    {
        const auto [state, time, level] = evaluateKey(key, now);
        return m_kernel.canAdmit(state, time, level, cost) ? std::optional(m_kernel.getDelay(level, cost))
                                                           : std::nullopt;
    }

    void charge(KeyId key, Micros now, Cost cost) override
    {
        const auto [state, time, level] = evaluateKey(key, now);
        if (isCharged(cost))
            m_kernel.charge(m_states[key], time, level, cost);
    }

    [[nodiscard]] std::optional<Micros> getRetryAfter(KeyId key, Micros now, Cost cost) const override
    {
        const auto [state, time, level] = evaluateKey(key, now);
        if (m_kernel.canAdmit(state, time, level, cost))
            return 0;
        const auto admitTime = m_kernel.getEarliestAdmitTime(state, time, level, cost);
        return admitTime ? std::optional(*admitTime - now) : std::nullopt;
    }

    [[nodiscard]] KeyUsage getUsage(KeyId key, Micros now) const override
    {
        const auto [state, time, level] = evaluateKey(key, now);
        KeyUsage usage{level, m_kernel.toUsedAmount(level), m_kernel.getRemaining(state, time, level),
                       std::max<Micros>(0, m_kernel.getResetTime(state) - now)};
        if constexpr (requires(State s) { m_kernel.getUnroundedUsage(s, now); })
            usage.used = m_kernel.getUnroundedUsage(state, time);
        return usage;
    }

    [[nodiscard]] Explanation explain(KeyId key, Micros now, Cost cost) const override
    {
        const auto [state, time, level] = evaluateKey(key, now);
        return m_kernel.explain(state, time, level, cost);
    }

    void decideAll(const RequestBatch& requests, Outcome refusalOutcome, std::span<Outcome> outcomes,
                   std::span<Micros> delays) override
    {
        const RuleProperties properties = getProperties();
        const auto run = [&](auto getCost) {
            if (properties.canDelay)
                decideEach<true>(requests, getCost, properties.countsRejected, refusalOutcome, outcomes, delays);
            else
                decideEach<false>(requests, getCost, properties.countsRejected, refusalOutcome, outcomes, delays);
        };
        if (requests.costs.empty())
            run([](std::size_t) { return Cost{1}; });
        else
            run([costs = requests.costs](std::size_t i) { return costs[i]; });
    }

    [[nodiscard]] Micros getNextBreakpoint(KeyId key, Micros now) const override
    {
        const State& state = m_states[key];
        const Micros time = std::max(now, state.time);
        return time < m_kernel.getResetTime(state) ? m_kernel.getNextBreakpoint(state, time) : infiniteDuration;
    }

    [[nodiscard]] double toUsedAmount(Level level) const override { return m_kernel.toUsedAmount(level); }

    void moveStatesFrom(KeyedRule& sourceRule) override
    {
        m_states = std::move(dynamic_cast<KeyedRuleAdapter&>(sourceRule).m_states);
    }

    void copyKeyState(KeyId key, const KeyedRule& sourceRule, KeyId sourceKey) override
    {
        m_states[key] = dynamic_cast<const KeyedRuleAdapter&>(sourceRule).m_states[sourceKey];
    }

    void migrateState(KeyedRule& oldRule, Micros now) override
    {
        const auto& oldAdapter = dynamic_cast<KeyedRuleAdapter&>(oldRule);
        moveStatesFrom(oldRule);
        for (State& state : m_states) {
            const Micros time = std::max(now, state.time);
            // Redis expires a key at its reset time, so reset the state here too.
            if (oldAdapter.m_kernel.getResetTime(state) <= time)
                state = {};
            else
                m_kernel.migrateState(oldAdapter.m_kernel, state, time);
        }
    }

    bool restoreState(KeyId key, std::span<const std::int64_t> stored) override
    {
        const bool inRange = std::ranges::all_of(stored, [](std::int64_t n) { return n >= 0 && n <= maxExactInteger; });
        auto state = inRange ? m_kernel.restoreState(stored) : std::nullopt;
        if (state)
            m_states[key] = std::move(*state);
        return state.has_value();
    }

private:
    using State = typename Kernel::State;

    struct KeyEvaluation {
        const State& state;
        Micros time;
        Level level;
    };

    [[nodiscard]] KeyEvaluation evaluateKey(KeyId key, Micros now) const
    {
        const State& state = m_states[key];
        const Micros time = std::max(now, state.time);
        return {state, time, m_kernel.getLevel(state, time)};
    }

    static constexpr bool isCharged(Cost cost)
    {
        return cost > 0 || requires { Kernel::ignoresCost; };
    }

    template <bool mayDelay, class CostGetter>
    void decideEach(RequestBatch requests, CostGetter getCost, bool countsRejected, Outcome refusalOutcome,
                    std::span<Outcome> outcomes, std::span<Micros> delays)
    {
        // Copied to locals: a store to the one-byte outcomes may alias members and would force a reload.
        const Kernel kernel = m_kernel;
        State* const states = m_states.data();
        const auto selectOutcome = [refusalOutcome](bool admitted, bool delayed) {
            return selectBranchless(admitted, selectBranchless(delayed, Outcome::Delay, Outcome::Allow),
                                    refusalOutcome);
        };
        constexpr std::size_t prefetchDistance = 16;
        const std::size_t count = requests.times.size();
        for (std::size_t i = 0; i < count; ++i) {
            if (i + prefetchDistance < count)
                __builtin_prefetch(&states[requests.keys[i + prefetchDistance]], 1);
            State& state = states[requests.keys[i]];
            const Micros time = std::max(requests.times[i], state.time);
            const Level level = kernel.getLevel(state, time);
            const Cost cost = getCost(i);
            const bool admitted = kernel.canAdmit(state, time, level, cost);
            const bool charged = (admitted | countsRejected) & isCharged(cost);
            // Masking a larger state costs more than the branch.
            if constexpr (std::is_trivially_copyable_v<State> && sizeof(State) <= 16) {
                State next = state;
                kernel.charge(next, time, level, cost);
                state = selectBranchless(charged, next, state);
            } else if (charged) {
                kernel.charge(state, time, level, cost);
            }
            if constexpr (mayDelay)
                delays[i] = selectBranchless(admitted, kernel.getDelay(level, cost), Micros{0});
            outcomes[i] = selectOutcome(admitted, mayDelay && delays[i] > 0);
        }
    }

    Kernel m_kernel;
    std::vector<State> m_states;
};

template <AlgorithmKernel Kernel> std::unique_ptr<KeyedRule> makeKeyedRule(Kernel kernel)
{
    return std::make_unique<KeyedRuleAdapter<Kernel>>(std::move(kernel));
}

} // namespace sluice
