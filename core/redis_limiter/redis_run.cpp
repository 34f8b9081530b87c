#include "core/redis_limiter/redis_run.h"

#include "core/analysis/node_config.h"
#include "core/analysis/replay_checkpoint.h"
#include "core/base/input_error.h"
#include "core/base/text.h"

#include <numeric>

namespace sluice::redis_limiter {
namespace {

template <class T> void replaceValues(traffic::GrowingColumn<T>& column, const traffic::Column<T>& values)
{
    column = {};
    for (const T value : values)
        column.append(value);
}

} // namespace

RedisRun::RedisRun(redis::Client& client, const traffic::Trace& trace, std::span<const Policy> policies,
                   const RunOptions& options, QObject* parent)
    : QObject(parent)
    , m_trace(trace)
    , m_clock(options.clock)
    , m_maxHistory(options.maxHistory)
{
    // Before anything is written. The length limit applies to the given name, without a policy's suffix.
    validateRunName(options.name);
    if (trace.retry)
        throw InputError(formatMessage("Client retries can be simulated only in process, not on Redis."));
    if (analysis::requiresMultiNodeReplay(trace.nodes))
        throw InputError(
            formatMessage("Per-node state, clock skew and outages can be simulated only in process, not on Redis."));
    for (const Policy& policy : policies)
        analysis::getRuleKeyColumns(trace, policy);
    for (const Policy& policy : policies) {
        RunOptions runOptions = options;
        if (policies.size() > 1)
            runOptions.name += '-' + QByteArray::number(std::ssize(m_runs) + 10, 36);
        PolicyRun& run = m_runs.emplace_back();
        run.limiter = new RedisLimiter(client, trace, policy, runOptions, this);
        run.revisions = {{policy}};
        run.levels.resize(policy.getRules().size());
        connect(run.limiter, &RedisLimiter::failed, this, &RedisRun::fail);
        connect(run.limiter, &RedisLimiter::opened, this, [this] {
            if (++m_openedCount == m_runs.size() && !m_stopped) {
                emit opened();
                replayUpTo(m_targetCount);
            }
        });
    }
}

void RedisRun::replayUpTo(std::size_t count)
{
    m_targetCount = std::min(count, m_trace.size());
    for (std::size_t index = 0; index < m_runs.size() && m_openedCount == m_runs.size(); ++index)
        sendReplayBatches(index);
}

void RedisRun::decideBatch(const PolicyRun& run, std::span<const traffic::EventIndex> events,
                           std::function<void(const DecisionBatch&)> onDecided)
{
    if (m_batchesInFlight++ == 0)
        m_stallTimer.start();
    run.limiter->decide({events.begin(), events.end()},
                        [this, onDecided = std::move(onDecided)](const DecisionBatch& batch) {
                            --m_batchesInFlight;
                            m_stallTimer.start();
                            onDecided(batch);
                        });
}

std::optional<Micros> RedisRun::getStallDuration() const
{
    return m_batchesInFlight > 0 ? std::optional(m_stallTimer.nsecsElapsed() / 1000) : std::nullopt;
}

void RedisRun::sendReplayBatches(std::size_t index)
{
    // Enough to keep the server busy during round trips, without starving its other clients.
    constexpr std::size_t maxInFlight = 16;
    PolicyRun& run = m_runs[index];
    for (; !m_stopped && run.batchesInFlight < maxInFlight; ++run.batchesInFlight) {
        if (run.rounds.empty() || run.rounds.back().sentCount == run.rounds.back().sendOrder.size()) {
            if (run.plannedCount >= m_targetCount)
                return;
            planRound(run);
        }
        Round& round = run.rounds.back();
        const auto events = run.limiter->getFirstBatch(std::span(round.sendOrder).subspan(round.sentCount));
        round.sentCount += events.size();
        decideBatch(run, events, [this, index](const DecisionBatch& batch) { handleReplayedBatch(index, batch); });
    }
}

void RedisRun::planRound(PolicyRun& run) const
{
    constexpr std::size_t maxRoundSize = 500'000;
    const std::size_t size = std::min(maxRoundSize, m_targetCount - run.plannedCount);
    Round& round = run.rounds.emplace_back();
    round.merged.events.resize(size);
    std::iota(round.merged.events.begin(), round.merged.events.end(),
              static_cast<traffic::EventIndex>(run.plannedCount));
    round.merged.decisions.resize(size, {.outcome = Outcome::Error});
    round.merged.levels.resize(size * run.levels.size());
    run.plannedCount += size;

    // Loading and storing a key costs Redis more than deciding, so batch each key's requests together if possible.
    round.sendOrder = round.merged.events;
    if (analysis::areKeysIndependent(m_trace, run.revisions.back().policy))
        std::ranges::stable_sort(
            round.sendOrder, {},
            [ids = m_trace.getPrimaryKeyColumn().ids.data()](traffic::EventIndex event) { return ids[event]; });
    run.limiter->groupForBatches(round.sendOrder);
}

void RedisRun::handleReplayedBatch(std::size_t index, const DecisionBatch& batch)
{
    // After a replay has failed, later decisions depend on an unknown state.
    if (m_stopped)
        return;
    PolicyRun& run = m_runs[index];
    // On a cluster, one node may be a round ahead of another.
    Round& round = *std::ranges::find_if(
        run.rounds, [&](const Round& candidate) { return batch.events.front() <= candidate.merged.events.back(); });
    const std::size_t ruleCount = run.levels.size();
    for (std::size_t i = 0; i < batch.events.size(); ++i) {
        const std::size_t offset = batch.events[i] - round.merged.events.front();
        round.merged.decisions[offset] = batch.decisions[i];
        std::copy_n(&batch.levels[i * ruleCount], ruleCount, &round.merged.levels[offset * ruleCount]);
    }
    --run.batchesInFlight;
    round.decidedCount += batch.events.size();
    const auto recordFirstRound = [&] {
        DecisionBatch merged = std::move(run.rounds.front().merged);
        merged.errorMessage = batch.errorMessage;
        run.rounds.pop_front();
        recordBatch(index, merged, 0);
    };
    if (!batch.errorMessage.isEmpty()) {
        recordFirstRound();
        fail(batch.errorMessage, false);
        return;
    }
    while (!run.rounds.empty() && run.rounds.front().decidedCount == run.rounds.front().sendOrder.size())
        recordFirstRound();
    sendReplayBatches(index);
}

void RedisRun::send(std::span<const traffic::EventIndex> events)
{
    if (m_stopped)
        return;
    m_sentCount += events.size();
    QElapsedTimer latencyTimer;
    latencyTimer.start();
    for (std::size_t index = 0; index < m_runs.size(); ++index) {
        const PolicyRun& run = m_runs[index];
        std::vector<traffic::EventIndex> sendOrder(events.begin(), events.end());
        run.limiter->groupForBatches(sendOrder);
        for (std::span<const traffic::EventIndex> rest = sendOrder; !rest.empty();) {
            const auto batchEvents = run.limiter->getFirstBatch(rest);
            rest = rest.subspan(batchEvents.size());
            decideBatch(
                run, batchEvents,
                [this, index, latencyTimer,
                 revisionStart = run.discardedCount + run.revisions.back().firstPosition](const DecisionBatch& batch) {
                    handleInjectedBatch(index, revisionStart, batch, latencyTimer.nsecsElapsed() / 1000);
                });
        }
    }
}

void RedisRun::handleInjectedBatch(std::size_t index, std::size_t revisionStart, const DecisionBatch& batch,
                                   Micros latency)
{
    PolicyRun& run = m_runs[index];
    if (revisionStart > run.getDecidedCount()) {
        run.earlyBatches.emplace(revisionStart, EarlyBatch{batch, latency});
        return;
    }
    recordBatch(index, batch, latency);
    while (!run.earlyBatches.empty() && run.earlyBatches.begin()->first <= run.getDecidedCount()) {
        const auto next = run.earlyBatches.extract(run.earlyBatches.begin());
        recordBatch(index, next.mapped().batch, next.mapped().latency);
    }
}

void RedisRun::recordBatch(std::size_t index, const DecisionBatch& batch, Micros latency)
{
    PolicyRun& run = m_runs[index];
    const std::size_t ruleCount = batch.levels.size() / batch.events.size();
    for (std::size_t i = 0; i < batch.events.size(); ++i) {
        if (m_clock == RunClock::Server) {
            if (run.outcomes.getValues().size() == m_maxHistory)
                compactHistory(run);
            run.events.append(batch.events[i]);
            run.times.append(
                std::max(batch.serverTime, run.times.getValues().empty() ? 0 : run.times.getValues().back()));
        }
        run.outcomes.append(batch.decisions[i].outcome);
        run.delays.append(batch.decisions[i].delay);
        for (std::size_t rule = 0; rule < run.levels.size(); ++rule)
            run.levels[rule].append(rule < ruleCount ? batch.levels[i * ruleCount + rule] : 0);
    }
    if (!m_stopped)
        m_errorMessage = batch.errorMessage;
    emit batchDecided(index, batch, latency);
}

void RedisRun::retune(std::size_t index, const Policy& policy)
{
    PolicyRun& run = m_runs.at(index);
    if (m_stopped || policy == run.revisions.back().policy)
        return;
    const Micros now = run.limiter->getServerTime();
    run.limiter->retune(policy, now);
    if (m_stopped)
        return;
    run.revisions.push_back({policy, m_sentCount - run.discardedCount, now});
    while (run.levels.size() < policy.getRules().size()) {
        traffic::GrowingColumn<Level>& levels = run.levels.emplace_back();
        while (levels.getValues().size() < run.outcomes.getValues().size())
            levels.append(0);
    }
}

void RedisRun::close(bool removeKeys)
{
    m_stopped = true;
    for (const PolicyRun& run : m_runs) {
        run.limiter->close(removeKeys, [this](bool clean) {
            m_closedClean = m_closedClean && clean;
            if (++m_closedCount == m_runs.size())
                emit closed(m_closedClean);
        });
    }
}

void RedisRun::fail(const QString& reason, bool conflict)
{
    if (std::exchange(m_stopped, true))
        return;
    m_errorMessage = reason;
    emit failed(reason, conflict);
}

analysis::Replay RedisRun::buildReplay(const PolicyRun& run) const
{
    analysis::Replay replay{.trace = m_trace,
                            .revisions = run.revisions,
                            .events = run.events.getSnapshot(),
                            .times = m_clock == RunClock::Server ? run.times.getSnapshot()
                                                                 : m_trace.times.getPrefix(run.getDecidedCount()),
                            .outcomes = run.outcomes.getSnapshot(),
                            .delays = run.delays.getSnapshot(),
                            .checkpoint = run.checkpoint};
    std::ranges::transform(run.levels, std::back_inserter(replay.observedLevels),
                           &traffic::GrowingColumn<Level>::getSnapshot);
    return replay;
}

void RedisRun::compactHistory(PolicyRun& run) const
{
    const analysis::Replay compacted = analysis::compactReplay(buildReplay(run), m_maxHistory / 2);
    run.discardedCount += m_maxHistory / 2;
    run.checkpoint = compacted.checkpoint;
    run.revisions = compacted.revisions;
    replaceValues(run.events, compacted.events);
    replaceValues(run.times, compacted.times);
    replaceValues(run.outcomes, compacted.outcomes);
    replaceValues(run.delays, compacted.delays);
    for (std::size_t rule = 0; rule < run.levels.size(); ++rule)
        replaceValues(run.levels[rule], compacted.observedLevels[rule]);
}

std::vector<analysis::Replay> RedisRun::getReplays() const
{
    std::vector<analysis::Replay> replays;
    for (const PolicyRun& run : m_runs) {
        analysis::Replay& replay = replays.emplace_back(buildReplay(run));
        std::erase_if(replay.revisions, [size = replay.size()](const analysis::PolicyRevision& revision) {
            return revision.firstPosition > size;
        });
    }
    return replays;
}

QStringList RedisRun::getWarnings() const
{
    QStringList warnings;
    for (const PolicyRun& run : m_runs) {
        if (run.limiter->usesOneTag()) {
            warnings
                << tr("The rules of %1 have different keys, so all of its keys share one hash tag and one primary.")
                       .arg(QString::fromStdString('\'' + run.revisions.back().policy.toNotation() + '\''));
        }
    }
    return warnings;
}

std::size_t RedisRun::getDecidedCount() const
{
    return std::ranges::min_element(m_runs, {}, &PolicyRun::getDecidedCount)->getDecidedCount();
}

} // namespace sluice::redis_limiter
