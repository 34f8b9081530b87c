#include "ui/tune/search_panel.h"

#include "core/session/samples.h"
#include "ui/common/icons.h"
#include "ui/common/key_table.h"
#include "ui/common/widgets.h"
#include "ui/tune/charts.h"
#include "ui/tune/table_rows.h"

#include <QComboBox>
#include <QLineEdit>
#include <QStackedWidget>
#include <QTabBar>

namespace sluice::ui {
namespace {

/// Greater than any policy index, so it is clamped to the last item, "No limit".
constexpr int noLimitIndex = INT_MAX;

/// Retains its evaluation, so that a click resolves correctly even after a newer evaluation has arrived.
class LimitedClientRows : public TableRows {
public:
    LimitedClientRows(const std::shared_ptr<const session::TuningSession::ListedEvaluation>& source,
                      const QString& summaryText)
        : TableRows({source, &source->clientTable}, summaryText)
        , evaluation(source)
    {
    }

    std::shared_ptr<const session::TuningSession::ListedEvaluation> evaluation;
};

} // namespace

SearchPanel::SearchPanel(session::TuningSession& tuning)
    : QSplitter(Qt::Vertical)
    , m_tuning(tuning)
    , m_algorithmSelector(assignNames(new QComboBox, "tuneAlgorithm", tr("Algorithm")))
    , m_caption(assignNames(makeLabel({}, LabelStyle::Secondary), "sweepCaption", tr("Candidates")))
    , m_heatMap(new CandidateHeatMap(tuning))
    , m_tabs(assignNames(new QTabBar, "tuneTabs", tr("Tables")))
    , m_currentPolicySelector(assignNames(new QComboBox, "currentPolicy", tr("Current policy")))
    , m_clientTable(new KeyTable(KeyTable::unsorted, {8, 9, 9, 9, 10, 10}))
    , m_algorithmTable(new KeyTable(KeyTable::unsorted, {5, 7, 4, 7, 6, 7, 7}))
{
    addWidget(makeHeatMapCard());
    addWidget(makeTableCard());
    setChildrenCollapsible(false);
    setHandleWidth(6);
    setSizes({370, 230});
    connect(&tuning, &session::TuningSession::sweepChanged, this, &SearchPanel::showSweepStatus);
    connect(&tuning, &session::TuningSession::evaluationChanged, this, &SearchPanel::showClients);
    connect(&tuning, &session::TuningSession::algorithmResultsChanged, this, &SearchPanel::showAlgorithmResults);
    connect(&tuning.getSimulation(), &session::SimulationSession::policiesChanged, this, &SearchPanel::showPolicies);
    connect(&tuning.getSimulation(), &session::SimulationSession::workloadChanged, this, [this](bool isNewWorkload) {
        if (isNewWorkload)
            showPolicies();
    });
    showPolicies();
}

QWidget* SearchPanel::makeHeatMapCard()
{
    for (const tune::AlgorithmTemplate& algorithm : tune::AlgorithmTemplate::listAll())
        m_algorithmSelector->addItem(QString::fromStdString(algorithm.getTitle()),
                                     QString::fromStdString(algorithm.toString()));
    m_algorithmSelector->setMaxVisibleItems(20);
    m_caption->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_algorithmSelector);
    heading->addWidget(m_caption, 1);
    auto* card = new QFrame;
    QVBoxLayout* layout = makeCardLayout(card, 8);
    layout->setSpacing(2);
    layout->addLayout(heading);
    layout->addWidget(m_heatMap, 1);
    connect(m_algorithmSelector, &QComboBox::activated, this,
            [this] { m_tuning.setTarget("algorithm", m_algorithmSelector->currentData().toString().toStdString()); });
    return card;
}

QWidget* SearchPanel::makeTableCard()
{
    m_tabs->setDrawBase(false);
    m_tabs->addTab(tr("Clients limited"));
    m_tabs->addTab(tr("Algorithms"));
    m_currentPolicySelector->setToolTip(
        tr("The policy that you run today, for a per-client comparison. Enter it in Simulate."));
    m_currentPolicySelector->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_currentPolicySelector->setMinimumContentsLength(12);
    auto* pages = new QStackedWidget;
    for (KeyTable* table : {m_clientTable, m_algorithmTable}) {
        table->getFilterField()->hide();
        pages->addWidget(table);
    }
    m_clientTable->findChild<QTableView*>()->setObjectName("hitTable");
    m_algorithmTable->findChild<QTableView*>()->setObjectName("algorithmTable");
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_tabs);
    heading->addSpacing(12);
    heading->addWidget(makeLabel(tr("Current policy"), LabelStyle::Secondary));
    heading->addWidget(m_currentPolicySelector, 1);
    auto* card = new QFrame;
    QVBoxLayout* layout = makeCardLayout(card, 8);
    layout->setContentsMargins(8, 4, 8, 6);
    layout->setSpacing(2);
    layout->addLayout(heading);
    layout->addWidget(pages, 1);

    connect(m_tabs, &QTabBar::currentChanged, this, [this, pages](int page) {
        pages->setCurrentIndex(page);
        m_tuning.setComparing(page == 1);
    });
    connect(m_currentPolicySelector, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_tuning.setCurrentPolicy(index >= 0 && index + 1 < m_currentPolicySelector->count()
                                      ? std::optional(static_cast<std::size_t>(index))
                                      : std::nullopt);
    });
    connect(m_currentPolicySelector, &QComboBox::activated, this, [this](int index) {
        m_selectedPolicyIndex = index + 1 < m_currentPolicySelector->count() ? index : noLimitIndex;
        m_selectedPolicy.reset();
        showPolicies();
    });
    connect(m_clientTable, &KeyTable::rowActivated, this, [this](const RowSource& rows, std::size_t row) {
        const session::TuningSession::ListedEvaluation& evaluation =
            *dynamic_cast<const LimitedClientRows&>(rows).evaluation;
        const KeyId key = evaluation.keys[row];
        const tune::ClientImpact& proposed = evaluation.proposed.impact.clients[key];
        emit clientActivated(key,
                             proposed.rejectedCount > 0 || !evaluation.currentImpact
                                 ? proposed.worstEpisodeStart
                                 : evaluation.currentImpact->clients[key].worstEpisodeStart);
    });
    connect(m_algorithmTable, &KeyTable::rowActivated, this, [this](const RowSource&, std::size_t row) {
        if (row < m_tuning.getAlgorithmResults().size())
            m_tuning.setTarget("algorithm", m_tuning.getAlgorithmResults()[row].algorithmTemplate.toString());
    });
    return card;
}

bool SearchPanel::isBusy() const
{
    return m_clientTable->isBusy() || m_algorithmTable->isBusy();
}

void SearchPanel::showSweepStatus()
{
    const auto& sweep = m_tuning.getSweep();
    if (!sweep) {
        m_caption->setText(m_tuning.hasNoOrdinaryClients() ? QString() : tr("Replaying candidates…"));
        return;
    }
    const QString algorithm = QString::fromStdString(sweep->grid.algorithmTemplate.toString());
    if (m_algorithmSelector->findData(algorithm) < 0)
        m_algorithmSelector->addItem(algorithm, algorithm);
    m_algorithmSelector->setCurrentIndex(m_algorithmSelector->findData(algorithm));
    const auto totalCount = std::ssize(sweep->scores);
    const auto replayedCount = totalCount - std::ranges::count(sweep->scores, std::optional<tune::PolicyScore>());
    m_caption->setText(replayedCount < totalCount
                           ? tr("%1 of %2 candidates replayed").arg(toCountText(replayedCount), toCountText(totalCount))
                           : tr("%1 candidates, each replayed exactly").arg(toCountText(totalCount)));
}

void SearchPanel::showPolicies()
{
    const auto& policies = m_tuning.getSimulation().getPolicies();
    const session::Workload* workload = m_tuning.getSimulation().getWorkload();
    // A sample's policies remain in Simulate after a log is opened, but are not that traffic's current policy.
    const bool hasSamplePolicies =
        workload != nullptr && !workload->source.files.isEmpty() && session::startsWithSamplePolicies(policies);
    // Track the selected policy by value when others are removed, and by index when it is edited.
    if (const auto match = std::ranges::find(policies, m_selectedPolicy); match != policies.end())
        m_selectedPolicyIndex = static_cast<int>(match - policies.begin());
    const int selectedIndex = m_selectedPolicyIndex.value_or(hasSamplePolicies ? noLimitIndex : 0);
    if (m_selectedPolicyIndex && selectedIndex < std::ssize(policies))
        m_selectedPolicy = policies[static_cast<std::size_t>(selectedIndex)];
    {
        const QSignalBlocker blocker(m_currentPolicySelector);
        m_currentPolicySelector->clear();
        for (std::size_t index = 0; index < policies.size(); ++index)
            m_currentPolicySelector->addItem(makePolicyIcon(index), toDisplayText(policies[index].toNotation()));
        m_currentPolicySelector->addItem(tr("No limit"));
        m_currentPolicySelector->setCurrentIndex(-1);
    }
    m_currentPolicySelector->setCurrentIndex(std::min(selectedIndex, m_currentPolicySelector->count() - 1));
}

void SearchPanel::showClients()
{
    const auto& evaluation = m_tuning.getEvaluation();
    m_clientTable->setEnabled(evaluation != nullptr);
    if (!evaluation)
        return;
    const QString summaryText = evaluation->keys.empty() ? tr("No requests are rejected.")
        : evaluation->proposed.impact.score.rejectedCount == 0
        ? tr("This candidate limits no client. The listed clients are limited by the current policy.")
        : tr("Click a client to view its rejection peak in Simulate.");
    m_clientTable->setRows(std::make_shared<LimitedClientRows>(evaluation, summaryText));
}

void SearchPanel::showAlgorithmResults()
{
    const auto& results = m_tuning.getAlgorithmResults();
    const bool isComplete = std::ssize(results) >= std::ssize(tune::AlgorithmTemplate::listAll());
    m_algorithmTable->setRows(std::make_shared<TableRows>(
        std::make_shared<report::ReportTable>(report::makeAlgorithmTable(results, *m_tuning.getInputs().dataset)),
        isComplete ? tr("All algorithms are tuned to the same targets. Click one for its heat map.")
                   : tr("Tuning each algorithm…")));
}

} // namespace sluice::ui
