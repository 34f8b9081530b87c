#include "core/traffic/generator.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/traffic/key_index.h"
#include "core/traffic/traffic_shape.h"

namespace sluice::traffic {
namespace {

constexpr double maxGeneratedRequests = 50'000'000;
constexpr std::size_t maxKeyLength = 100;

std::string formatKeyName(const std::string& name, std::uint64_t keySelector, std::uint64_t keyCount)
{
    if (keySelector == abuserSelector)
        return "abuser";
    return keyCount == 1 ? name : name + "-" + std::to_string(keySelector % keyCount + 1);
}

} // namespace

const Grammar& getTrafficGrammar()
{
    static const Grammar grammar{markTranslatable("traffic type"), listTrafficSchemas(), 16};
    return grammar;
}

double estimateRequestCount(std::string_view line)
{
    double count = 0;
    for (const Clause& clause : parseClauses(line, getTrafficGrammar()))
        count += toTrafficParameters(clause).estimatedCount;
    return count;
}

Traffic generateTraffic(std::string_view line, const concurrency::ProgressCallback& progress)
{
    const std::vector<Clause> clauses = parseClauses(line, getTrafficGrammar());
    const double expected = estimateRequestCount(line);
    if (expected > maxGeneratedRequests)
        throw InputError(formatMessage(
            "The generator would exceed the limit of 50 million requests. Lower the rate or shorten for=."));

    TraceBuilder builder{.keys = {{.aliases = {"", "client", "key"}}}};
    KeyIndex index(builder.keys.front().names);
    for (const Clause& clause : clauses) {
        const TrafficParameters parameters = toTrafficParameters(clause);
        if (parameters.keyName.size() > maxKeyLength)
            throw InputError(formatMessage("key: a name may have at most %1 bytes.", std::to_string(maxKeyLength)));
        const std::uint64_t keyCount = parameters.keyCount;
        // Caching key ids helps only if there are more requests than keys.
        const bool cachesIds = static_cast<double>(keyCount) <= parameters.estimatedCount;
        std::vector<std::optional<KeyId>> ids(cachesIds ? keyCount + 1 : 1);
        // Each clause has its own random stream, so that identical clauses are not correlated.
        const std::mt19937_64 random(parameters.seed * 16 + static_cast<std::uint64_t>(&clause - clauses.data()));
        generateRequests(parameters, random, [&](Micros offset, std::uint64_t keySelector) {
            if (progress && builder.times.size() % 65'536 == 0
                && !progress(static_cast<double>(builder.times.size()) / expected))
                throw concurrency::Cancelled();
            auto& id = ids[!cachesIds ? 0 : keySelector == abuserSelector ? keyCount : keySelector % keyCount];
            if (!id || !cachesIds)
                id = index.intern(formatKeyName(parameters.keyName, keySelector, keyCount));
            builder.times.push_back(parameters.startTime + offset);
            builder.costs.push_back(parameters.cost);
            builder.keys.front().ids.push_back(*id);
        });
    }
    if (builder.times.empty())
        throw InputError(formatMessage("The generator produces no requests. Raise the rate or lengthen for=."));
    return {.trace = std::move(builder).build(), .format = "generated", .fields = {"client"}};
}

} // namespace sluice::traffic
