#include "tests/support/request_sequence.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/redis_limiter/redis_limiter.h"
#include "tests/support/server.h"

#include <numeric>

namespace sluice::testing {
namespace {

void addKey(traffic::TraceBuilder::Keys& keys, const std::string& name)
{
    KeyId id = 0;
    while (id < keys.names.size() && keys.names[id] != name)
        ++id;
    keys.ids.push_back(id < keys.names.size() ? id : keys.names.add(name));
}

} // namespace

RequestSequence::RequestSequence(const std::string& policy)
    : m_revisions{{Policy::parse(policy)}}
    , m_builder{.keys = {{.aliases = {"", "client"}}, {.aliases = {"path"}}}}
{
}

RequestSequence& RequestSequence::addAt(double seconds, int count, Cost cost, const std::string& key)
{
    for (int i = 0; i < count; ++i)
        addRequest(windowStart + std::llround(seconds * second), cost, key);
    return *this;
}

RequestSequence& RequestSequence::addRequest(Micros time, Cost cost, const std::string& key, const std::string& path)
{
    m_builder.times.push_back(time);
    m_builder.costs.push_back(cost);
    addKey(m_builder.keys[0], key);
    addKey(m_builder.keys[1], path);
    return *this;
}

RequestSequence& RequestSequence::changePolicy(Micros time, const std::string& policy)
{
    m_revisions.push_back({Policy::parse(policy), m_builder.times.size(), time});
    return *this;
}

traffic::Trace RequestSequence::buildTrace() const
{
    traffic::TraceBuilder unsorted = m_builder;
    std::ranges::fill(unsorted.times, 0);
    traffic::Trace trace = std::move(unsorted).build();
    trace.times = traffic::Column(m_builder.times);
    return trace;
}

RequestSequence::SequenceResult RequestSequence::runInProcess() const
{
    const traffic::Trace requests = buildTrace();
    Limiter limiter(m_revisions.front().policy);
    std::vector<traffic::KeyColumn> columns = analysis::getRuleKeyColumns(requests, limiter.getPolicy());
    SequenceResult result;
    for (std::size_t event = 0, revision = 1; event < requests.size(); ++event) {
        for (; revision < m_revisions.size() && m_revisions[revision].firstPosition == event; ++revision) {
            limiter.retune(m_revisions[revision].policy, m_revisions[revision].startTime);
            columns = analysis::getRuleKeyColumns(requests, limiter.getPolicy());
        }
        std::vector<KeyId> keys;
        std::ranges::transform(columns, std::back_inserter(keys),
                               [event](const traffic::KeyColumn& column) { return column.ids[event]; });
        result.decisions.push_back(limiter.decide(keys, requests.times[event], requests.getCost(event)));
        for (std::size_t rule = 0; rule < keys.size(); ++rule)
            result.levels.push_back(limiter.getRule(rule).getUsage(keys[rule], requests.times[event]).level);
    }
    return result;
}

RequestSequence::SequenceResult RequestSequence::runInRedis(redis::Client& client, std::size_t batchSize) const
{
    const traffic::Trace requests = buildTrace();
    redis_limiter::RedisLimiter limiter(client, requests, m_revisions.front().policy,
                                        {redis_limiter::generateRunName("story"), redis_limiter::RunClock::Replayed});
    SequenceResult result;
    const auto recordBatch = [&result](const redis_limiter::DecisionBatch& batch) {
        if (!batch.errorMessage.isEmpty())
            qWarning() << batch.errorMessage;
        result.decisions.insert(result.decisions.end(), batch.decisions.begin(), batch.decisions.end());
        result.levels.insert(result.levels.end(), batch.levels.begin(), batch.levels.end());
    };
    for (std::size_t event = 0, revision = 1; event < requests.size();) {
        for (; revision < m_revisions.size() && m_revisions[revision].firstPosition == event; ++revision)
            limiter.retune(m_revisions[revision].policy, m_revisions[revision].startTime);
        std::vector<traffic::EventIndex> events(
            std::min(batchSize,
                     (revision < m_revisions.size() ? m_revisions[revision].firstPosition : requests.size()) - event));
        std::iota(events.begin(), events.end(), static_cast<traffic::EventIndex>(event));
        event += events.size();
        limiter.decide(std::move(events), recordBatch);
    }
    bool closed = false;
    limiter.close(true, [&](bool) { closed = true; });
    waitUntil([&] { return closed; });
    return result;
}

analysis::Replay RequestSequence::toReplay() const
{
    std::vector<Outcome> outcomes;
    std::vector<Micros> delays;
    for (const Decision& decision : runInProcess().decisions) {
        outcomes.push_back(decision.outcome);
        delays.push_back(decision.delay);
    }
    return {.trace = buildTrace(),
            .revisions = m_revisions,
            .times = buildTrace().times,
            .outcomes = traffic::Column(outcomes),
            .delays = traffic::Column(delays)};
}

std::string describeDecision(const Decision& decision)
{
    const auto toText = [](auto number) { return std::to_string(number); };
    return formatMessage("outcome %1, delay %2, remaining %3, retry %4, reset %5, rule %6",
                         toText(static_cast<int>(decision.outcome)), toText(decision.delay), toText(decision.remaining),
                         toText(decision.retryAfter.value_or(-1)), toText(decision.resetAfter),
                         decision.refusedBy ? toText(*decision.refusedBy) : "none");
}

std::string RandomCaseGenerator::generateValue(const Setting& setting)
{
    using Kind = Setting::Kind;
    switch (setting.kind) {
    case Kind::Count:
        return std::to_string(std::min(setting.maxValue,
                                       m_useLargeValues ? pickOne({std::int64_t{1'000'000}, std::int64_t{999'999'937},
                                                                   maxSupportedCount - 1, std::int64_t{7}})
                                                        : drawBelow(12) + setting.minValue));
    case Kind::Duration:
        return m_useLargeValues ? pickOne({"1d", "30d", "3660d", "31622399999999us"})
                                : pickOne({"1s", "7s", "1m", "250ms", "13us", "1000003us"});
    case Kind::Wait:
        return pickOne({"forever", "300ms", "2s", "1h"});
    case Kind::Rate:
        return m_useLargeValues ? pickOne({"1000000/d", "1000000000/30d", "999999/d", "1/d", "999999937/s", "7/m"})
                                : pickOne({"10/s", "7/m", "3/s", "17/30s", "0.1/s", "333/s", "1/m", "2500/s", "7/3us"});
    case Kind::Choice:
        return setting.choices[static_cast<std::size_t>(drawBelow(std::ssize(setting.choices)))];
    case Kind::Fields:
        return pickOne({"client", "path", "global"});
    default:
        return "true";
    }
}

std::string RandomCaseGenerator::generateRule(const Algorithm& algorithm)
{
    for (;;) {
        std::string text = algorithm.schema.name;
        for (const Setting& setting : algorithm.schema.settings) {
            if (!setting.defaultValue || drawBelow(2) == 0)
                text.append(" ").append(setting.name).append("=").append(generateValue(setting));
        }
        try {
            return Policy::parse(text).toNotation();
        } catch (const InputError&) {
            continue; // incompatible settings: retry
        }
    }
}

std::string RandomCaseGenerator::generatePolicy(const Algorithm& algorithm, bool stacked)
{
    std::string text = generateRule(algorithm);
    while (stacked && drawBelow(3) == 0 && text.size() < 200)
        text.append(" and ").append(
            generateRule(getAlgorithms()[static_cast<std::size_t>(drawBelow(std::ssize(getAlgorithms())))]));
    return text;
}

RequestSequence RandomCaseGenerator::generateSequence(const Algorithm& algorithm, int requestCount,
                                                      bool withDisruptions)
{
    m_useLargeValues = drawBelow(4) == 0;
    RequestSequence sequence(generatePolicy(algorithm, true));
    const bool hasCosts = m_useLargeValues || drawBelow(2) == 0;
    Micros now = windowStart + drawBelow(minute);
    for (int i = 0; i < requestCount; ++i) {
        const RuleProperties properties = sequence.getRevisions().back().policy.getRuleProperties(0);
        const Micros span = properties.worstCase.interval;
        const Micros meanGap = span / std::min<std::int64_t>(properties.worstCase.maxCost.value_or(50), 50) + 1;
        now += pickOne<Micros>({0, 0, 0, 1, drawBelow(meanGap), drawBelow(meanGap), drawBelow(meanGap / 20 + 1),
                                drawBelow(meanGap / 200 + 1),
                                drawBelow(20) == 0 ? pickOne({span, span - 1, span - now % span}) : 0});
        now = std::min(now, maxSupportedTime);
        if (withDisruptions && drawBelow(60) == 0)
            sequence.changePolicy(now, generatePolicy(algorithm, true));
        const Cost cost = !hasCosts
            ? 1
            : pickOne<Cost>({0, 1, 1, 2, drawBelow(properties.size / 3 + 1), drawBelow(properties.size + 2),
                             drawBelow(40) == 0 ? maxSupportedCount : 1});
        sequence.addRequest(withDisruptions && drawBelow(15) == 0 ? now - drawBelow(meanGap) : now,
                            std::min(cost, maxSupportedCount), pickOne({"a", "a", "a", "b"}), pickOne({"/", "/x"}));
    }
    return sequence;
}

} // namespace sluice::testing
