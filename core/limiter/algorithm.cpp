#include "core/limiter/algorithm.h"

#include "core/base/i18n.h"
#include "core/limiter/keyed_rule.h"

#include <algorithm>

namespace sluice {

// Defined in algorithms/.
std::unique_ptr<KeyedRule> makeKernelRule(const BucketParameters& parameters);
std::unique_ptr<KeyedRule> makeKernelRule(const NginxParameters& parameters);
std::unique_ptr<KeyedRule> makeKernelRule(const CounterParameters& parameters);
std::unique_ptr<KeyedRule> makeKernelRule(const LogParameters& parameters);
std::unique_ptr<KeyedRule> makeKernelRule(const SlotsParameters& parameters);
std::unique_ptr<KeyedRule> makeKernelRule(const WeightedParameters& parameters);

namespace {

using Kind = Setting::Kind;

Setting makeCountSetting(std::string name, std::string help, std::int64_t minValue,
                         std::optional<std::string> defaultValue = {}, std::int64_t maxValue = maxSupportedCount)
{
    return {std::move(name), Kind::Count, std::move(help), std::move(defaultValue), minValue, maxValue};
}

Setting makeChoiceSetting(std::string name, std::string help, std::vector<std::string> choices)
{
    return {.name = std::move(name),
            .kind = Kind::Choice,
            .help = std::move(help),
            .defaultValue = choices.front(),
            .choices = choices};
}

std::vector<Setting> addCommonSettings(std::vector<Setting> settings)
{
    settings.push_back(
        {"key", Kind::Fields, "Key fields joined by +, or global. Empty: the traffic's primary key", ""});
    settings.push_back(
        makeChoiceSetting("on-reject", "Respond with HTTP 429, or serve a fallback", {"reject", "degrade"}));
    settings.back().appliesToLine = true;
    return settings;
}

std::vector<Setting> addWindowSettings(std::vector<Setting> settings = {})
{
    settings.insert(settings.begin(),
                    {makeCountSetting("limit", "Maximum count per window", 1),
                     {"window", Kind::Duration, "Window length", {}, 1, 3660 * day}});
    settings.push_back({"count-rejected", Kind::Switch, "Count rejected requests too", "false"});
    return addCommonSettings(std::move(settings));
}

RuleParameters readTokenBucket(const Clause& rule)
{
    return BucketParameters{rule.getRate("rate"), rule.getNumber("burst"), rule.getNumber("refill") != 0,
                            rule.getNumber("max-wait")};
}

RuleParameters readLeakyBucket(const Clause& rule)
{
    return BucketParameters{.rate = rule.getRate("rate"),
                            .capacity = rule.getNumber("capacity"),
                            .style = rule.getNumber("mode") == 0 ? BucketStyle::Meter : BucketStyle::Queue};
}

RuleParameters readGcra(const Clause& rule)
{
    return BucketParameters{
        .rate = rule.getRate("rate"), .capacity = rule.getNumber("max-burst") + 1, .style = BucketStyle::ArrivalTime};
}

RuleParameters readNginx(const Clause& rule)
{
    return NginxParameters{rule.getRate("rate"), rule.getNumber("burst"), rule.getNumber("nodelay") != 0,
                           rule.getNumber("delay")};
}

WindowParameters readWindow(const Clause& rule)
{
    return {rule.getNumber("limit"), rule.getNumber("window"), rule.getNumber("count-rejected") != 0};
}

RuleParameters readCounter(const Clause& rule)
{
    return CounterParameters{readWindow(rule), getAlgorithm(rule).windowKind};
}

RuleParameters readLog(const Clause& rule)
{
    return LogParameters{readWindow(rule), rule.getNumber("edge") != 0};
}

RuleParameters readSlots(const Clause& rule)
{
    return SlotsParameters{readWindow(rule), rule.getNumber("slots"), rule.getNumber("slot-limit")};
}

RuleParameters readWeighted(const Clause& rule)
{
    return WeightedParameters{readWindow(rule)};
}

std::vector<Algorithm> buildAlgorithmTable()
{
    constexpr std::int64_t maxNginxBurst = 1'000'000'000;
    const Setting edge = makeChoiceSetting(
        "edge", "Whether a request exactly one window old is excluded (open) or counted (closed)", {"open", "closed"});
    const std::string windowExample = "limit=20 window=10s";
    return {
        {{"token-bucket", "Token bucket", "Adds tokens at a constant rate; each request consumes its cost in tokens",
          "rate=10/s burst=20",
          addCommonSettings(
              {{"rate", Kind::Rate, "Token refill rate"},
               makeCountSetting("burst", "Bucket capacity, in tokens", 1),
               {"max-wait", Kind::Wait, "Maximum time that a request waits for tokens: a duration or forever", "0s"},
               makeChoiceSetting(
                   "refill", "Add tokens continuously (smooth), or all at the start of each period of the rate (steps)",
                   {"smooth", "steps"})})},
         Gauge::Tokens,
         WindowKind::None,
         RedisStorageType::String,
         "bucket",
         readTokenBucket},
        {{"leaky-bucket", "Leaky bucket", "Each request raises the bucket's level, which drains at a constant rate",
          "rate=10/s capacity=20",
          addCommonSettings(
              {{"rate", Kind::Rate, "Drain rate"},
               makeCountSetting("capacity", "Maximum bucket level", 1),
               makeChoiceSetting("mode",
                                 "Allow immediately (meter), or delay until earlier requests have drained (queue)",
                                 {"meter", "queue"})})},
         Gauge::Fill,
         WindowKind::None,
         RedisStorageType::String,
         "bucket",
         readLeakyBucket},
        {{"gcra", "GCRA", "A bucket stored as a theoretical arrival time, like redis-cell's CL.THROTTLE",
          "rate=10/s max-burst=19",
          addCommonSettings(
              {{"rate", Kind::Rate, "Sustained rate"},
               makeCountSetting("max-burst", "Simultaneous requests allowed in addition to the first", 0)})},
         Gauge::Tokens,
         WindowKind::None,
         RedisStorageType::String,
         "bucket",
         readGcra},
        {{"nginx", "nginx limit_req", markTranslatable("nginx's leaky bucket, with identical arithmetic and rounding"),
          "rate=10r/s burst=19 nodelay",
          addCommonSettings(
              {{.name = "rate",
                .kind = Kind::Rate,
                .help = "Requests per second (r/s) or minute (r/m), as an integer",
                .countSuffix = "r"},
               makeCountSetting("burst", "Maximum number of excess requests", 0, "0", maxNginxBurst),
               {"nodelay", Kind::Flag, "Do not delay excess requests", "false"},
               makeCountSetting("delay", "Number of excess requests served without delay", 0, "0", maxNginxBurst)})},
         Gauge::Fill,
         WindowKind::None,
         RedisStorageType::String,
         "nginx",
         readNginx},
        {{"fixed-window", "Fixed window", "A counter that resets at clock-aligned window boundaries", windowExample,
          addWindowSettings()},
         Gauge::Count,
         WindowKind::Aligned,
         RedisStorageType::String,
         "counter",
         readCounter},
        {{"first-hit-window", "First-hit window", "A counter whose window opens with the first request", windowExample,
          addWindowSettings()},
         Gauge::Count,
         WindowKind::OpenedByRequest,
         RedisStorageType::String,
         "counter",
         readCounter},
        {{"cooldown-window", "Cooldown window",
          "A counter that resets only after a full window with no counted request", windowExample, addWindowSettings()},
         Gauge::Count,
         WindowKind::Extended,
         RedisStorageType::String,
         "counter",
         readCounter},
        {{"queue-counter", "Queue counter", "A sliding log stored in a list", windowExample, addWindowSettings({edge})},
         Gauge::Count,
         WindowKind::Trailing,
         RedisStorageType::List,
         "log",
         readLog},
        {{"sliding-log", "Sliding log", "Stores each request for one window: exact, but uses more memory",
          windowExample, addWindowSettings({edge})},
         Gauge::Count,
         WindowKind::Trailing,
         RedisStorageType::SortedSet,
         "log",
         readLog},
        {{"sliding-slots", "Sliding slots", "A window of per-slot counters that advances one slot at a time",
          windowExample + " slots=5",
          addWindowSettings({makeCountSetting("slots", "Number of slots per window", 1, {}, 3600),
                             makeCountSetting("slot-limit", "Maximum count per slot; 0 for no slot limit", 0, "0")})},
         Gauge::Count,
         WindowKind::Aligned,
         RedisStorageType::Hash,
         "slots",
         readSlots},
        {{"sliding-counter", "Sliding counter",
          "The current window's count plus a weighted fraction of the previous window's", windowExample,
          addWindowSettings()},
         Gauge::Count,
         WindowKind::Aligned,
         RedisStorageType::Hash,
         "weighted",
         readWeighted},
    };
}

} // namespace

std::span<const Algorithm> getAlgorithms()
{
    static const std::vector<Algorithm> algorithmTable = buildAlgorithmTable();
    return algorithmTable;
}

const Algorithm& getAlgorithm(const Clause& rule)
{
    return *std::ranges::find(getAlgorithms(), rule.schema,
                              [](const Algorithm& algorithm) { return &algorithm.schema; });
}

const Grammar& getPolicyGrammar()
{
    static const Grammar grammar = [] {
        Grammar result{markTranslatable("algorithm"), {}};
        for (const Algorithm& algorithm : getAlgorithms())
            result.schemas.push_back(&algorithm.schema);
        return result;
    }();
    return grammar;
}

RuleParameters toRuleParameters(const Clause& rule)
{
    return getAlgorithm(rule).readParameters(rule);
}

std::unique_ptr<KeyedRule> createKeyedRule(const RuleParameters& rule)
{
    return std::visit([](const auto& parameters) { return makeKernelRule(parameters); }, rule);
}

} // namespace sluice
