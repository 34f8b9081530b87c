#include "core/workshop/recipe_timeline.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/workshop/fake_redis.h"

namespace sluice::workshop {

analysis::Timeline buildRecipeTimeline(const Recipe& recipe, const Policy& policy, const traffic::Trace& trace,
                                       KeyId key)
{
    if (recipe.readStoredValue == nullptr)
        throw InputError(formatMessage("The recipe %1 is for races only.", recipe.name));
    const RecipeParameters parameters = recipe.getParameters(policy);
    FakeRedis server(policy);
    analysis::Timeline timeline{.rule = policy.getRules().front(),
                                .parameters = policy.getParameters().front(),
                                .properties = policy.getRuleProperties(0),
                                .key = std::string((*trace.getPrimaryKeyColumn().names)[key]),
                                .levelName = formatMessage("stored")};
    std::vector<analysis::Curve::Point> level;
    const auto sampleLevel = [&](Micros time) {
        const double value = recipe.readStoredValue(
            parameters, time, [&](const redis::Command& command) { return server.execute(command, time); });
        if (!level.empty() && level.back().value != value)
            level.push_back({time, level.back().value});
        if (level.empty() || level.back().value != value)
            level.push_back({time, value});
        return value;
    };
    // Keys can expire between requests, so the stored value is also sampled periodically.
    const Micros sampleInterval = std::max(100 * millisecond, (trace.times.back() - trace.times.front()) / 4000);
    Micros nextSampleTime = trace.times.front();
    const auto sampleUntil = [&](Micros time) {
        for (; nextSampleTime < time; nextSampleTime += sampleInterval)
            sampleLevel(nextSampleTime);
        sampleLevel(time);
    };

    const traffic::Column<Micros> times = trace.times.gather(traffic::Column(traffic::findKeyEvents(trace, key)));
    std::vector<Micros> admitted;
    for (const Micros time : times) {
        sampleUntil(time);
        const bool allowed = server.runAttempt(recipe.startAttempt(parameters, time), time) == AttemptOutcome::Allowed;
        timeline.marks[static_cast<std::size_t>(allowed ? analysis::MarkRow::Allowed : analysis::MarkRow::Refused)]
            .push_back(static_cast<std::uint32_t>(timeline.outcomes.size()));
        ++timeline.outcomeCounts[timeline.outcomes.emplace_back(allowed ? Outcome::Allow : Outcome::Reject)];
        timeline.levelsAfter.push_back(sampleLevel(time));
        if (allowed)
            admitted.push_back(time);
    }
    sampleUntil(trace.times.back() + minute);

    timeline.level = analysis::Curve(std::move(level));
    timeline.limit = analysis::Curve({{0, static_cast<double>(parameters.size)}});
    timeline.offered = analysis::CumulativeCost(times);
    timeline.admitted = analysis::CumulativeCost(traffic::Column(std::move(admitted)));
    timeline.peakAdmitted = timeline.admitted.findPeak(timeline.properties.worstCase.interval).cost;
    return timeline;
}

} // namespace sluice::workshop
