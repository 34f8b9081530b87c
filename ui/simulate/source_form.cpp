#include "ui/simulate/source_form.h"

#include "core/analysis/retry.h"
#include "ui/common/widgets.h"
#include "ui/simulate/nodes_dialog.h"

#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>

namespace sluice::ui {
namespace {

bool hasNotice(const traffic::Traffic& traffic, traffic::Notice::Kind kind)
{
    return std::ranges::count(traffic.notices, kind, &traffic::Notice::kind) > 0;
}

QString formatSourceName(const scenario::TrafficSource& source)
{
    if (source.files.isEmpty())
        return QObject::tr("Generated traffic");
    const QString first = toDisplayText(QFileInfo(source.files.first()).fileName().toStdString());
    return source.files.size() == 1 ? first : QObject::tr("%1 and %2 more").arg(first).arg(source.files.size() - 1);
}

QString formatNodesSummary(const std::optional<Clause>& nodes)
{
    if (!nodes)
        return QObject::tr("one limiter…");
    const Setting& state = *std::ranges::find(nodes->schema->settings, "state", &Setting::name);
    return QObject::tr("%1, %2…").arg(toCountText(nodes->getNumber("count")),
                                      toDisplayText(formatValue(state, nodes->getValue("state"))));
}

/// Selects `text`, or the first item if `text` is empty.
void selectOption(QComboBox* list, const std::string& text)
{
    list->setCurrentIndex(0);
    if (!text.empty())
        list->setCurrentText(QString::fromStdString(text));
    if (list->isEditable())
        list->lineEdit()->setCursorPosition(0);
}

std::string getSelectedOption(const QComboBox* list)
{
    return list->currentText() == list->itemText(0) ? std::string() : list->currentText().trimmed().toStdString();
}

} // namespace

SourceForm::SourceForm(session::SimulationSession& simulation, QWidget* parent)
    : QWidget(parent)
    , m_simulation(simulation)
    , m_name(assignNames(makeLabel({}, LabelStyle::Strong), "trafficName", tr("Traffic")))
    , m_summary(makeParagraph("trafficSummary", LabelStyle::Secondary))
    , m_notices(makeParagraph("trafficNotices", LabelStyle::Secondary))
    , m_useForwarded(makePushButton(tr("Use the forwarded field"), "useForwarded"))
    , m_form(new QFormLayout)
    , m_key(assignNames(new QComboBox, "keyFields", tr("key")))
    , m_times(assignNames(new QComboBox, "times", tr("times")))
    , m_retry(assignNames(new QComboBox, "retry", tr("retry")))
    , m_nodes(makePushButton({}, "nodes"))
{
    m_name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_key->setToolTip(tr("Select a field, or type several joined by + and press Enter"));
    m_times->setToolTip(tr(
        "Timestamps as logged, interpolated within their second (spread), or shifted back to each request's arrival"));
    m_retry->setToolTip(tr("How rejected clients retry. Edit the parameters and press Enter."));
    m_retry->addItem(tr("never"));
    for (const ClauseSchema* schema : analysis::getRetryGrammar().schemas)
        m_retry->addItem(QString::fromStdString(schema->name) + ' ' + QString::fromStdString(schema->example));
    m_form->setVerticalSpacing(4);
    for (QComboBox* list : {m_key, m_times, m_retry}) {
        list->setEditable(list != m_times);
        list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        list->setMaxVisibleItems(20);
        list->setFocusPolicy(list == m_times ? Qt::TabFocus : Qt::StrongFocus);
        m_form->addRow(makeLabel(list->accessibleName(), LabelStyle::Secondary), list);
    }
    m_nodes->setAccessibleName(tr("nodes"));
    m_form->addRow(makeLabel(m_nodes->accessibleName(), LabelStyle::Secondary), m_nodes);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_name, m_summary, m_notices, m_useForwarded})
        layout->addWidget(widget);
    layout->addLayout(m_form);
    hide();

    connect(m_useForwarded, &QPushButton::clicked, this,
            [this] { modifySource([](scenario::TrafficSource& source) { source.import.hops = std::string("1"); }); });
    connect(m_nodes, &QPushButton::clicked, this, &SourceForm::openNodesDialog);
    connect(m_key, &QComboBox::activated, this, [this] {
        modifySource([this](scenario::TrafficSource& source) { source.import.key = getSelectedOption(m_key); });
    });
    connect(m_times, &QComboBox::activated, this, [this] {
        modifySource([this](scenario::TrafficSource& source) { source.import.times = getSelectedOption(m_times); });
    });
    connect(m_retry, &QComboBox::activated, this, [this] {
        modifySource([this](scenario::TrafficSource& source) { source.retry = getSelectedOption(m_retry); });
    });
    connect(&simulation, &session::SimulationSession::workloadChanged, this, &SourceForm::updateFromWorkload);
    connect(&simulation, &session::SimulationSession::loadFailed, this, [this] {
        m_shownSource.reset();
        updateFromWorkload();
    });
}

void SourceForm::openNodesDialog()
{
    if (m_nodesDialog == nullptr) {
        m_nodesDialog = new NodesDialog(m_simulation, this);
        // Position it beside the charts, which update on each edit.
        m_nodesDialog->move(mapToGlobal(QPoint()));
    }
    m_nodesDialog->show();
    m_nodesDialog->activateWindow();
}

void SourceForm::modifySource(const std::function<void(scenario::TrafficSource&)>& edit)
{
    scenario::TrafficSource source = m_simulation.getWorkload()->source;
    edit(source);
    m_simulation.open(source);
}

void SourceForm::updateFromWorkload()
{
    const session::Workload* workload = m_simulation.getWorkload();
    if (workload == nullptr)
        return;
    const traffic::Traffic& traffic = workload->traffic;
    const traffic::Column<Micros>& times = traffic.trace.times;
    m_name->setText(formatSourceName(workload->source));
    m_name->setToolTip(toToolTip(workload->source.files.join('\n')));
    QStringList summary{times.size() == 1
                            ? tr("1 request")
                            : tr("%1 requests over %2")
                                  .arg(toCountText(std::ssize(times)),
                                       QString::fromStdString(formatDisplayDuration(times.back() - times.front())))};
    if (workload->source.follow)
        summary << tr("following");
    m_summary->setText(summary.join(" · "));
    m_summary->setToolTip(
        toToolTip(tr("Parsed as %1, with a timestamp resolution of %2")
                      .arg(toDisplayText(traffic.format),
                           QString::fromStdString(formatDisplayDuration(traffic.statistics.resolution)))));

    QStringList notices;
    for (const traffic::Notice& notice : traffic.notices)
        notices << QString::fromStdString(notice.toString())
                + (notice.kind == traffic::Notice::Kind::Skipped ? tr(" See Settings for details.") : QString());
    setTextOrHide(m_notices, notices.join('\n'));
    m_useForwarded->setVisible(hasNotice(traffic, traffic::Notice::Kind::Proxy)
                               && std::ranges::count(traffic.fields, "forwarded") > 0
                               && workload->source.import.hops.empty());
    // Skip this when a followed file grows, because it would close an open drop-down list.
    if (std::exchange(m_shownSource, workload->source) != workload->source)
        updateOptions(*workload);
    show();
}

void SourceForm::updateOptions(const session::Workload& workload)
{
    const traffic::Traffic& traffic = workload.traffic;
    const traffic::ImportOptions& options = workload.source.import;
    const bool hasClient = std::ranges::count(traffic.fields, "client") > 0;
    m_key->clear();
    m_key->addItem(hasClient ? "client" : "global");
    for (const std::string& field : traffic.fields) {
        if (field != "client" && field != "time")
            m_key->addItem(toDisplayText(field));
    }
    if (hasClient)
        m_key->addItem("global");
    m_times->clear();
    m_times->addItem("logged");
    if (traffic.statistics.resolution >= second || options.times == "spread")
        m_times->addItem("spread");
    if (hasNotice(traffic, traffic::Notice::Kind::Arrival) || options.times == "arrival")
        m_times->addItem("arrival");
    selectOption(m_key, options.key);
    selectOption(m_times, options.times);
    selectOption(m_retry, workload.source.retry);
    m_nodes->setText(formatNodesSummary(workload.getTrace().nodes));
    m_nodes->setToolTip(workload.getTrace().nodes ? toToolTip(toDisplayText(workload.source.nodes))
                                                  : tr("Simulate multiple nodes, clock skew and Redis outages"));
    m_form->setRowVisible(m_key, !workload.source.files.isEmpty());
    m_form->setRowVisible(m_times, m_times->count() > 1);
}

} // namespace sluice::ui
