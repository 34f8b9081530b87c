#include "ui/playback/engine_selector.h"

#include "ui/common/icons.h"
#include "ui/common/widgets.h"

#include <QButtonGroup>
#include <QHideEvent>
#include <QMessageBox>

namespace sluice::ui {

EngineSelector::EngineSelector(session::SimulationSession& simulation, session::ServerSession& server, QWidget* parent)
    : QWidget(parent)
    , m_simulation(simulation)
    , m_server(server)
    , m_buttons(new QButtonGroup(this))
    , m_status(assignNames(makeLabel({}, LabelStyle::Secondary), "runStatus", tr("Redis run status")))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    layout->addWidget(m_status, 1);
    layout->addSpacing(6);
    const auto addEngine = [&](session::Engine engine, const QString& text, const QString& name, const QString& help) {
        QAction* action = m_actions.emplace_back(makeAction(this, text, name + "Action"));
        QPushButton* button = makePushButton(text, name);
        button->setCheckable(true);
        button->setToolTip(help);
        m_buttons->addButton(button, static_cast<int>(engine));
        layout->addWidget(button);
        connect(action, &QAction::triggered, this, [this, engine] { requestEngine(engine); });
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
    };
    addEngine(session::Engine::InProcess, tr("In process"), "inProcess",
              tr("Decide requests in this process, without a server"));
    addEngine(session::Engine::Replay, tr("Replay on Redis"), "replayOnRedis",
              tr("Redis decides requests at their trace timestamps as the cursor advances. Click again to restart."));
    addEngine(session::Engine::Inject, tr("Inject"), "inject",
              tr("Send the traffic after the cursor to Redis in real time. Policy edits then apply to the live keys."));

    connect(&server, &session::ServerSession::serverChanged, this, &EngineSelector::processPendingRequest,
            Qt::QueuedConnection);
    connect(&simulation, &session::SimulationSession::workloadChanged, this, &EngineSelector::processPendingRequest,
            Qt::QueuedConnection);
    connect(&simulation, &session::SimulationSession::workloadChanged, this, &EngineSelector::updateRunStatus);
    connect(&simulation, &session::SimulationSession::engineChanged, this, &EngineSelector::updateRunStatus);
    connect(&simulation, &session::SimulationSession::runStatusChanged, this, &EngineSelector::updateRunStatus);
    updateRunStatus();
}

void EngineSelector::requestEngine(session::Engine engine)
{
    m_requestedEngine = engine;
    if (engine != session::Engine::InProcess && !m_server.getClient() && !m_server.isConnecting())
        emit serverRequested();
    processPendingRequest();
    updateRunStatus();
}

/// A connection that is made later from another view must not complete the pending request.
void EngineSelector::hideEvent(QHideEvent* event)
{
    if (!event->spontaneous() && !m_server.isConnecting())
        cancelRequest();
}

void EngineSelector::hideEngine(session::Engine engine)
{
    m_buttons->button(static_cast<int>(engine))->hide();
    m_actions[static_cast<int>(engine)]->setVisible(false);
}

void EngineSelector::processPendingRequest()
{
    if (!m_requestedEngine || m_simulation.getWorkload() == nullptr || m_simulation.isLoading())
        return;
    if (m_requestedEngine == session::Engine::InProcess || m_server.isWritable())
        emit engineSelected(std::exchange(m_requestedEngine, std::nullopt).value_or(session::Engine::InProcess));
    else if (m_server.getClient())
        confirmWriteAccess();
}

void EngineSelector::confirmWriteAccess()
{
    const std::optional<session::Engine> engine = std::exchange(m_requestedEngine, std::nullopt);
    auto* dialog = new QMessageBox(QMessageBox::NoIcon, tr("Write to this server?"), {}, QMessageBox::Cancel, this);
    dialog->setTextFormat(Qt::PlainText);
    dialog->setText(tr("The connection to %1 is read-only.\n\nTo run traffic on this server, Sluice executes scripts "
                       "that write keys with the prefix “sluice:”. Each key has a TTL and is deleted when the run "
                       "ends. No other key is modified.")
                        .arg(m_server.getName()));
    dialog->setIconPixmap(tagIcon(m_server.getColorName()).pixmap(48));
    QPushButton* allow = dialog->addButton(tr("Allow writes"), QMessageBox::AcceptRole);
    allow->setObjectName("allowWrites");
    dialog->setDefaultButton(QMessageBox::Cancel);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    // The confirmation applies to this server only, so close the dialog if the server changes.
    connect(&m_server, &session::ServerSession::serverChanged, dialog, &QDialog::reject);
    connect(allow, &QPushButton::clicked, this, [this, engine] {
        m_server.setAccess(redis::AccessMode::OwnKeys);
        m_requestedEngine = engine;
        processPendingRequest();
    });
    dialog->open();
}

void EngineSelector::updateRunStatus()
{
    const session::RedisRunWorker::RunStatus& run = m_simulation.getRunStatus();
    const auto toDurationText = [](Micros duration) { return QString::fromStdString(formatDisplayDuration(duration)); };
    const auto toNumberText = [](std::size_t number) { return toCountText(static_cast<std::int64_t>(number)); };
    m_buttons->button(static_cast<int>(m_simulation.getEngine()))->setChecked(true);
    m_status->setToolTip({});
    for (const session::Engine engine : {session::Engine::Replay, session::Engine::Inject}) {
        m_buttons->button(static_cast<int>(engine))->setEnabled(m_simulation.canRunOnRedis());
        m_actions[static_cast<int>(engine)]->setEnabled(m_simulation.canRunOnRedis());
    }
    if (m_simulation.getEngine() == session::Engine::InProcess) {
        m_status->setText(m_simulation.canRunOnRedis()                       ? QString()
                              : m_simulation.getWorkload()->getTrace().retry ? tr("Retries run in process only")
                              : m_simulation.getWorkload()->getTrace().nodes
                              ? tr("Nodes run in process only")
                              : tr("Followed files run in process only"));
    } else if (m_simulation.getEngine() == session::Engine::Replay) {
        m_status->setText(
            tr("%1 of %2 decided")
                .arg(toNumberText(run.decidedCount), toNumberText(m_simulation.getWorkload()->getTrace().size())));
    } else {
        const redis_limiter::Injector::Statistics& report = run.report;
        m_status->setText(
            tr("%1 sent · p99 send lag %2").arg(toNumberText(report.sentCount), toDurationText(report.sendLag.p99)));
        const auto formatPercentiles = [&](const QString& name, const Histogram::Summary& summary) {
            return tr("%1: p50 %2, p99 %3, max %4")
                .arg(name, toDurationText(summary.p50), toDurationText(summary.p99), toDurationText(summary.max));
        };
        m_status->setToolTip(tr("%1 of %2 sent").arg(toNumberText(report.sentCount), toNumberText(report.plannedCount))
                             + '\n' + formatPercentiles(tr("Send lag"), report.sendLag) + '\n'
                             + formatPercentiles(tr("Response latency"), report.latency));
    }
    if (!run.notes.isEmpty()) {
        m_status->setText(m_status->text() + " · " + tr("on one primary"));
        m_status->setToolTip(toToolTip((m_status->toolTip() + '\n' + run.notes.join('\n')).trimmed()));
    }
}

} // namespace sluice::ui
