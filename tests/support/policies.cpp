#include "tests/support/policies.h"

#include "core/limiter/algorithm.h"

#include <random>

namespace sluice::testing {

QStringList getSlowPolicies()
{
    QStringList policies{
        "token-bucket rate=6/m burst=5",
        "token-bucket rate=6/m burst=3 max-wait=25s",
        "token-bucket rate=4/m burst=6 refill=steps",
        "leaky-bucket rate=7/m capacity=4 mode=queue",
        "gcra rate=5/m max-burst=0 on-reject=degrade",
        "nginx rate=7r/m burst=5 delay=2",
        "sliding-log limit=5 window=1m edge=closed count-rejected=true",
        "token-bucket rate=6/m burst=5 and fixed-window limit=20 window=2m key=global",
    };
    for (const Algorithm& algorithm : getAlgorithms()) {
        if (algorithm.gauge == Gauge::Count)
            policies << QString::fromStdString(algorithm.schema.name) + " limit=6 window=1m"
                    + (algorithm.luaFileName == "slots" ? " slots=4" : "");
        else if (policies.filter(QString::fromStdString(algorithm.schema.name)).isEmpty())
            qFatal("Add a slow example of %s", algorithm.schema.name.c_str());
    }
    return policies;
}

traffic::Trace makeBurstyTrace(std::size_t count, Cost maxCost)
{
    std::mt19937 random(5);
    traffic::TraceBuilder builder;
    traffic::TraceBuilder::Keys& keys = builder.keys.emplace_back();
    keys.aliases = {"client", "tenant"};
    for (const char* name : {"alice", "bob", "carol"})
        keys.names.add(name);
    Micros time = 20'454 * day;
    for (std::size_t event = 0; event < count; ++event) {
        time += static_cast<Micros>(random() % (random() % 25 == 0 ? 700 : 12)) * 125 * millisecond;
        builder.times.push_back(time);
        keys.ids.push_back(static_cast<KeyId>(random() % 3));
        if (maxCost > 1)
            builder.costs.push_back(random() % 3 == 0 ? static_cast<Cost>(random()) % (maxCost + 1) : 1);
    }
    return std::move(builder).build();
}

} // namespace sluice::testing
