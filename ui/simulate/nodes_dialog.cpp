#include "ui/simulate/nodes_dialog.h"

#include "core/analysis/node_config.h"
#include "ui/common/widgets.h"
#include "ui/policy/clause_editor.h"

#include <QCheckBox>
#include <QDialogButtonBox>

namespace sluice::ui {

NodesDialog::NodesDialog(session::SimulationSession& simulation, QWidget* parent)
    : QDialog(parent)
    , m_simulation(simulation)
    , m_useNodes(assignNames(new QCheckBox(tr("Distribute traffic across nodes")), "useNodes", tr("Use nodes")))
    , m_editor(assignNames(
          new ClauseEditor(analysis::getNodesGrammar(), "%1", [this](const std::string& line) { applyNodes(line); }),
          "nodesEditor", tr("Nodes")))
{
    setObjectName("nodesDialog");
    setWindowTitle(tr("Nodes"));
    const ClauseSchema& schema = *analysis::getNodesGrammar().schemas.front();
    m_editor->setLine(schema.name + ' ' + schema.example);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_useNodes);
    layout->addWidget(makeScrollArea(m_editor), 1);
    layout->addWidget(buttons);
    resize(300, 500);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_useNodes, &QCheckBox::clicked, this,
            [this](bool on) { applyNodes(on ? m_editor->getLine() : std::string()); });
    connect(&simulation, &session::SimulationSession::workloadChanged, this, &NodesDialog::updateFromWorkload);
    updateFromWorkload();
}

void NodesDialog::applyNodes(const std::string& line)
{
    // Validate here, so that the editor reports incompatible settings.
    analysis::parseNodes(line);
    scenario::TrafficSource source =
        m_simulation.isLoading() ? m_simulation.getRequestedScenario().traffic : m_simulation.getWorkload()->source;
    source.nodes = line;
    m_simulation.open(source);
}

void NodesDialog::updateFromWorkload()
{
    const std::optional<Clause>& nodes = m_simulation.getWorkload()->getTrace().nodes;
    m_useNodes->setChecked(nodes.has_value());
    if (nodes && !m_simulation.isLoading() && nodes != analysis::parseNodes(m_editor->getLine()))
        m_editor->setLine(m_simulation.getWorkload()->source.nodes);
}

} // namespace sluice::ui
