#include "ui/simulate/traffic_panel.h"

#include "core/traffic/generator.h"
#include "ui/common/icons.h"
#include "ui/common/key_table.h"
#include "ui/common/widgets.h"
#include "ui/policy/clause_editor.h"
#include "ui/simulate/import_dialog.h"
#include "ui/simulate/source_form.h"

#include <QProgressBar>

namespace sluice::ui {
namespace {

class KeyRows : public RowSource {
public:
    KeyRows(const session::Workload& workload, const session::SimulationResults::PolicyTotals& policyTotals,
            std::size_t policy)
        : m_names(workload.getTrace().getPrimaryKeyColumn().names)
        , m_requests(policyTotals.requestsByKey.empty() ? workload.requestsByKey : policyTotals.requestsByKey)
        , m_refused(policyTotals.totals.refusedByKey)
    {
        headers = {
            {QObject::tr("Key"), {}, true},
            {QObject::tr("Requests"), QObject::tr("Requests in the whole trace or, on Redis, decided so far")},
            {QObject::tr("%1 rejects").arg(getPolicyLetter(policy)),
             QObject::tr(
                 "Requests that policy %1 rejects or degrades. The bar shows their fraction of the key's requests.")
                 .arg(getPolicyLetter(policy))}};
    }

    [[nodiscard]] std::size_t size() const override { return m_requests.size(); }
    [[nodiscard]] std::string_view getName(std::size_t row) const override
    {
        return (*m_names)[static_cast<KeyId>(row)];
    }
    [[nodiscard]] QString getCellText(std::size_t row, int column) const override
    {
        return toCountText((column == 1 ? m_requests : m_refused)[row]);
    }
    /// Keys with equal refusal counts are ordered by request count.
    [[nodiscard]] double getSortKey(std::size_t row, int column) const override
    {
        return column == 1 ? m_requests[row] : m_refused[row] + 1 - 1.0 / (m_requests[row] + 1);
    }
    [[nodiscard]] double getBarFraction(std::size_t row, int column) const override
    {
        return column == 2 && m_refused[row] > 0 ? 1.0 * m_refused[row] / m_requests[row] : 0;
    }

private:
    std::shared_ptr<const traffic::KeyNames> m_names;
    traffic::Column<std::uint32_t> m_requests;
    traffic::Column<std::uint32_t> m_refused;
};

QWidget* makeWidgetRow(std::initializer_list<std::pair<QWidget*, int>> items)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    for (const auto& [widget, stretch] : items)
        layout->addWidget(widget, stretch);
    return row;
}

} // namespace

TrafficPanel::TrafficPanel(session::SimulationSession& simulation, QWidget* parent)
    : QFrame(parent)
    , m_simulation(simulation)
    , m_error(makeParagraph("trafficError", LabelStyle::Error))
    , m_relink(makePushButton(tr("Locate the file…"), "relink"))
    , m_progress(assignNames(new QProgressBar, "loadProgress", tr("Loading")))
    , m_settings(makePushButton(tr("Settings"), "importSettings"))
    , m_import(new ImportDialog(simulation, this))
    , m_generate(makePushButton(tr("Generate"), "generate"))
    , m_generator(assignNames(new ClauseEditor(traffic::getTrafficGrammar(), "%1",
                                               [this](const std::string& line) { loadGeneratedTraffic(line); }),
                              "generatorEditor", tr("Generator")))
    , m_generatorArea(makeScrollArea(m_generator))
    , m_keys(new KeyTable(2, {9, 9}))
{
    QPushButton* open = makePushButton(tr("Open…"), "open");
    QPushButton* cancel = makePushButton(tr("Cancel"), "cancelLoading");
    open->setToolTip(tr("Logs, tables, JSON or a scenario. You can also drop files on the window."));
    m_settings->setToolTip(tr("The files' format, key, cost and filters, with a preview"));
    m_settings->setEnabled(false);
    m_progress->setTextVisible(false);
    m_generate->setCheckable(true);
    m_generator->setLine("random rate=8/s for=2m");
    m_loading = makeWidgetRow({{m_progress, 1}, {cancel, 0}});

    // A long error and several notices can exceed the panel's height, which must not squeeze the controls.
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    makeCardLayout(this)->addWidget(makeScrollArea(content));
    for (QWidget* widget : std::initializer_list<QWidget*>{makeWidgetRow({{open, 1}, {m_settings, 1}, {m_generate, 1}}),
                                                           m_error, m_relink, m_loading, new SourceForm(simulation)})
        layout->addWidget(widget);
    // Only the stretch factors determine the heights of these two widgets.
    for (QWidget* widget : std::initializer_list<QWidget*>{m_generatorArea, m_keys})
        widget->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_keys->setMinimumHeight(130);
    layout->addWidget(m_generatorArea, 5);
    layout->addWidget(m_keys, 2);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_relink, m_loading, m_generatorArea})
        widget->hide();
    setMinimumWidth(250);

    connect(open, &QPushButton::clicked, this, &TrafficPanel::filesRequested);
    connect(m_relink, &QPushButton::clicked, this, &TrafficPanel::relinkRequested);
    connect(m_settings, &QPushButton::clicked, this, &TrafficPanel::openImportDialog);
    connect(cancel, &QPushButton::clicked, &simulation, &session::SimulationSession::cancelLoading);
    connect(m_generate, &QPushButton::clicked, this, [this](bool on) {
        setGeneratorVisible(on);
        // Closing the generator reloads the files that it replaced.
        if (!on && !m_lastFileSource.files.isEmpty())
            m_simulation.open(m_lastFileSource);
    });
    connect(m_keys, &KeyTable::rowSelected, this, [this](const RowSource& rows, std::size_t row) {
        // The table may still be listing the previous traffic.
        const traffic::KeyNames& names = *m_simulation.getWorkload()->getTrace().getPrimaryKeyColumn().names;
        if (row < names.size() && names[static_cast<KeyId>(row)] == rows.getName(row)) {
            m_simulation.selectKey(static_cast<KeyId>(row));
            emit keySelected();
        }
    });
    connect(&simulation, &session::SimulationSession::keyChanged, this, [this] {
        m_keys->selectKey(std::string(
            (*m_simulation.getWorkload()->getTrace().getPrimaryKeyColumn().names)[m_simulation.getSelectedKey()]));
    });
    connect(&simulation, &session::SimulationSession::loadProgressChanged, this,
            [this](double fraction) { m_progress->setValue(static_cast<int>(fraction * 100)); });
    connect(&simulation, &session::SimulationSession::loadingChanged, this, [this] {
        m_settings->setEnabled(m_simulation.hasFileSource());
        m_progress->setValue(0);
        m_loading->hide();
        // Show the progress bar only after 200 ms, so that fast loads do not shift the layout.
        QTimer::singleShot(200, this, [this] { m_loading->setVisible(m_simulation.isLoading()); });
    });
    connect(&simulation, &session::SimulationSession::loadFailed, this, [this](const QString& message) {
        showError(message);
        m_relink->setVisible(!scenario::findMissingFile(m_simulation.getRequestedScenario().traffic).isEmpty());
    });
    connect(&simulation, &session::SimulationSession::workloadChanged, this, &TrafficPanel::handleWorkloadChanged);
    connect(&simulation.getResults(), &session::SimulationResults::totalsChanged, this, &TrafficPanel::updateKeyTable);
}

void TrafficPanel::setPolicy(std::size_t index)
{
    m_policy = index;
    updateKeyTable();
}

void TrafficPanel::setGeneratorVisible(bool enabled)
{
    m_generate->setChecked(enabled);
    m_generatorArea->setVisible(enabled);
    if (enabled && (m_simulation.getWorkload() == nullptr || !m_simulation.getWorkload()->source.files.isEmpty()))
        loadGeneratedTraffic(m_generator->getLine());
}

void TrafficPanel::loadGeneratedTraffic(const std::string& line)
{
    const scenario::TrafficSource& requested = m_simulation.getRequestedScenario().traffic;
    m_simulation.open(scenario::TrafficSource{.generator = line, .retry = requested.retry, .nodes = requested.nodes});
}

void TrafficPanel::openImportDialog()
{
    m_import->openForCurrentSource();
}

QString TrafficPanel::getErrorMessage() const
{
    return m_error->text();
}

void TrafficPanel::showError(const QString& message)
{
    setTextOrHide(m_error, message);
    m_relink->hide();
}

void TrafficPanel::handleWorkloadChanged()
{
    const scenario::TrafficSource& source = m_simulation.getWorkload()->source;
    // Growth of a followed file must not clear the error of another source that failed to load.
    if (source == m_simulation.getRequestedScenario().traffic)
        showError({});
    if (!source.files.isEmpty() || !m_generate->isChecked())
        m_lastFileSource = source;
    if (!source.files.isEmpty())
        setGeneratorVisible(false);
    else if (!m_simulation.isLoading()
             && formatClauses(parseClauses(source.generator, traffic::getTrafficGrammar())) != m_generator->getLine())
        m_generator->setLine(source.generator);
}

void TrafficPanel::updateKeyTable()
{
    const auto& totals = m_simulation.getResults().getTotals();
    const session::Workload* workload = m_simulation.getWorkload();
    if (m_policy < totals.size()
        && totals[m_policy].replay.trace.getPrimaryKeyColumn().names
            == workload->getTrace().getPrimaryKeyColumn().names)
        m_keys->setRows(std::make_shared<KeyRows>(*workload, totals[m_policy], m_policy));
}

} // namespace sluice::ui
