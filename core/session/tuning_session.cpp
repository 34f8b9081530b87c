#include "core/session/tuning_session.h"

#include <QElapsedTimer>
#include <QFileInfo>

namespace sluice::session {
namespace {

constexpr std::size_t maxListedClients = 10'000;

TuningInputs computeInputs(const Workload& workload, const tune::TargetStrings& targets, Micros window,
                           TuningInputs inputs)
{
    inputs.targets = tune::TuningTargets::parse(targets).applyDefaults();
    inputs.algorithm = targets.contains("algorithm") ? tune::AlgorithmTemplate::parse(targets.at("algorithm"))
                                                     : TuningInputs().algorithm;
    inputs.updateDatasets(workload.traffic);
    inputs.updatePeaks(window);
    return inputs;
}

} // namespace

TuningSession::TuningSession(SimulationSession& simulation)
    : m_simulation(simulation)
{
    connect(&simulation, &SimulationSession::workloadChanged, this, [this] {
        // Ignore updates of a followed file, which would restart the search twice a second.
        const scenario::TrafficSource& source = m_simulation.getWorkload()->source;
        if (std::exchange(m_source, source) != source || !source.follow || !m_inputs.dataset || !m_active)
            invalidate();
    });
    connect(&simulation, &SimulationSession::targetsChanged, this, &TuningSession::invalidate);
    connect(&simulation, &SimulationSession::policiesChanged, this, [this] {
        if (m_active)
            evaluateSelectedCell();
        m_stale = m_stale || !m_active;
    });
    for (concurrency::LatestTaskRunner* runner :
         {&m_inputsRunner, &m_searchRunner, &m_evaluationRunner, &m_comparisonRunner}) {
        connect(runner, &concurrency::LatestTaskRunner::failed, this, &TuningSession::failed);
        connect(runner, &concurrency::LatestTaskRunner::progressChanged, this, &TuningSession::progressChanged);
        connect(runner, &concurrency::LatestTaskRunner::finished, this, [this] {
            if (!hasRunningTask())
                emit progressChanged(1);
        });
    }
}

bool TuningSession::hasRunningTask() const
{
    return m_inputsRunner.isBusy() || m_searchRunner.isBusy() || m_evaluationRunner.isBusy()
        || m_comparisonRunner.isBusy();
}

bool TuningSession::isBusy() const
{
    return hasRunningTask() || m_simulation.isLoading();
}

void TuningSession::setActive(bool active)
{
    m_active = active;
    if (active && m_stale)
        prepareInputs();
}

void TuningSession::setTargets(const tune::TargetStrings& changes)
{
    if (const tune::TuningTargets tuningTargets = tune::TuningTargets::parse(changes, &tune::TargetSetting::title);
        tuningTargets.abuseThreshold && tuningTargets.abuseThreshold != m_inputs.targets.abuseThreshold)
        m_peakWindow = tuningTargets.abuseThreshold->period;
    tune::TargetStrings targets = changes;
    targets.insert(m_simulation.getTargets().begin(), m_simulation.getTargets().end());
    std::erase_if(targets, [](const auto& target) { return target.second.empty(); });
    m_simulation.setTargets(targets);
}

tune::TargetStrings TuningSession::getEffectiveTargets() const
{
    tune::TargetStrings targets = m_simulation.getTargets();
    const bool hasTarget =
        std::ranges::any_of(tune::getTargetSettings().first(4),
                            [&](const tune::TargetSetting& setting) { return targets.contains(setting.name); });
    if (const tune::TuningTargets defaults = tune::TuningTargets().applyDefaults(); !hasTarget)
        targets.insert({{"max-rejected", defaults.maxRejected.value_or(tune::Fraction()).toString()},
                        {"max-keys-hit", defaults.maxKeysLimited.value_or(tune::Fraction()).toString()}});
    return targets;
}

void TuningSession::setClientClass(KeyId key, tune::ClientClass clientClass)
{
    tune::TargetStrings targets = m_simulation.getTargets();
    tune::markClient(targets, *m_inputs.dataset->getTrace().getPrimaryKeyColumn().names, key,
                     clientClass == tune::ClientClass::Abuser       ? "abusers"
                         : clientClass == tune::ClientClass::Exempt ? "exempt"
                                                                    : "");
    m_simulation.setTargets(targets);
}

void TuningSession::setPeakWindow(Micros window)
{
    if (std::exchange(m_peakWindow, window) != window)
        invalidate();
}

void TuningSession::setCurrentPolicy(std::optional<std::size_t> index)
{
    if (std::exchange(m_currentPolicyIndex, index) != index)
        evaluateSelectedCell();
}

void TuningSession::invalidate()
{
    m_stale = true;
    if (m_active)
        prepareInputs();
}

void TuningSession::discardPendingResults()
{
    if (m_algorithmResults.size() < tune::AlgorithmTemplate::listAll().size())
        m_comparisonKey = {};
    for (concurrency::LatestTaskRunner* runner : {&m_searchRunner, &m_evaluationRunner, &m_comparisonRunner})
        runner->cancel();
}

void TuningSession::cancel()
{
    m_inputsRunner.cancel();
    discardPendingResults();
    m_cancelled = m_stale = true;
    emit evaluationChanged();
}

void TuningSession::restart()
{
    if (m_stale || (m_simulation.getWorkload() != nullptr && m_simulation.getWorkload()->source.follow))
        prepareInputs();
}

void TuningSession::prepareInputs()
{
    if (m_simulation.getWorkload() == nullptr)
        return;
    m_stale = m_cancelled = false;
    emit failed({});
    m_inputsRunner.run([this, workload = *m_simulation.getWorkload(), targets = m_simulation.getTargets(),
                        window = m_peakWindow, previousInputs = m_inputs](const concurrency::ProgressCallback&) {
        return [this, inputs = computeInputs(workload, targets, window, previousInputs)] {
            const bool sameSearch = m_recommendation && inputs.dataset == m_inputs.dataset
                && inputs.targets == m_inputs.targets && inputs.algorithm == m_inputs.algorithm;
            m_inputs = inputs;
            if (sameSearch) {
                evaluateSelectedCell();
                startComparison();
            } else {
                startSearch();
            }
            emit inputsChanged();
        };
    });
    emit progressChanged(0);
}

void TuningSession::startSearch()
{
    discardPendingResults();
    m_recommendation.reset();
    m_holdoutCheck.reset();
    m_selectedCell.reset();
    m_evaluation.reset();
    if (m_comparisonKey != std::pair(m_inputs.dataset, m_inputs.targets))
        m_algorithmResults.clear();
    if (m_sweepCache.second != m_inputs.dataset || !(m_sweepCache.first->grid.algorithmTemplate == m_inputs.algorithm))
        m_sweepCache = {};
    m_sweep = m_sweepCache.first;
    emit sweepChanged();
    emit evaluationChanged();
    emit algorithmResultsChanged();
    m_searchRunner.run(
        [this, inputs = m_inputs, cachedSweep = m_sweepCache.first](const concurrency::ProgressCallback& progress) {
            QElapsedTimer publishTimer;
            const tune::PartialSweepCallback publishPartialSweep = [&](const tune::Sweep& sweep) {
                if (publishTimer.isValid() && !publishTimer.hasExpired(40))
                    return;
                publishTimer.start();
                m_searchRunner.publish([this, partialSweep = std::make_shared<const tune::Sweep>(sweep)] {
                    m_sweep = partialSweep;
                    emit sweepChanged();
                });
            };
            return [this, result = searchCandidates(inputs, progress, cachedSweep, publishPartialSweep)] {
                finishSearch(result);
            };
        });
}

void TuningSession::finishSearch(const SearchResult& result)
{
    m_sweepCache = {result.reusableSweep, m_inputs.dataset};
    m_sweep = result.sweep;
    m_recommendation = result.recommendation;
    selectCell(result.recommendation.cell.value_or(0));
    m_searchRunner.run([this, inputs = m_inputs, result](const concurrency::ProgressCallback& progress) {
        return [this, check = validateRecommendation(inputs, result.recommendation, progress)] {
            m_holdoutCheck = check;
            emit evaluationChanged();
        };
    });
    startComparison();
}

void TuningSession::selectCell(std::size_t cell)
{
    if (!m_recommendation)
        return;
    m_selectedCell = cell;
    emit sweepChanged();
    evaluateSelectedCell();
}

void TuningSession::evaluateSelectedCell()
{
    if (!m_selectedCell)
        return;
    const auto& policies = m_simulation.getPolicies();
    const auto current = m_currentPolicyIndex && *m_currentPolicyIndex < policies.size()
            && hasRuleKeyColumns(m_inputs.dataset->getTrace(), {&policies[*m_currentPolicyIndex], 1})
        ? std::optional(policies[*m_currentPolicyIndex])
        : std::nullopt;
    m_evaluationRunner.run([this, inputs = m_inputs, policy = m_sweep->grid.makePolicy(*m_selectedCell),
                            current](const concurrency::ProgressCallback&) {
        const auto evaluation =
            std::make_shared<ListedEvaluation>(ListedEvaluation{evaluateCandidate(inputs, policy, current)});
        if (!tune::meetsTargets(evaluation->proposed.impact.score, *inputs.dataset, inputs.targets))
            evaluation->interpolationCheck.reset();
        evaluation->clientTable = report::makeClientTable(
            *inputs.dataset, evaluation->proposed.impact,
            evaluation->currentImpact ? &*evaluation->currentImpact : nullptr, maxListedClients, &evaluation->keys);
        return [this, evaluation] {
            m_evaluation = evaluation;
            emit evaluationChanged();
        };
    });
}

void TuningSession::setComparing(bool comparing)
{
    m_comparing = comparing;
    startComparison();
}

void TuningSession::startComparison()
{
    const std::pair comparisonKey(m_inputs.dataset, m_inputs.targets);
    if (!m_comparing || !m_recommendation || std::exchange(m_comparisonKey, comparisonKey) == comparisonKey)
        return;
    m_algorithmResults.clear();
    m_comparisonRunner.run([this, inputs = m_inputs](const concurrency::ProgressCallback& progress) {
        tune::compareAlgorithms(*inputs.dataset, inputs.targets, inputs.interpolatedDataset.get(), progress,
                                [this](tune::AlgorithmResult result) {
                                    m_comparisonRunner.publish([this, result = std::move(result)] {
                                        m_algorithmResults.push_back(result);
                                        emit algorithmResultsChanged();
                                    });
                                });
        return [] { };
    });
}

TuningResult TuningSession::getResult() const
{
    return {m_inputs, m_sweep, m_recommendation, m_holdoutCheck, m_selectedCell, m_evaluation, m_algorithmResults};
}

std::string TuningSession::getSourceName() const
{
    const QStringList& files = m_simulation.getWorkload()->source.files;
    return (files.isEmpty() ? tr("generated traffic") : QFileInfo(files.first()).fileName()).toStdString();
}

} // namespace sluice::session
