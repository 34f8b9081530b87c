#include "ui/tune/recommendation_panel.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/tune/messages.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QFormLayout>
#include <QLineEdit>

namespace sluice::ui {

RecommendationPanel::RecommendationPanel(session::TuningSession& tuning)
    : m_tuning(tuning)
    , m_error(makeParagraph("targetError", LabelStyle::Error))
    , m_heading(assignNames(makeLabel({}, LabelStyle::Strong), "adviceHeading", tr("Candidate status")))
    , m_policy(makeParagraph("advicePolicy", LabelStyle::Strong))
    , m_reasons(makeParagraph("adviceReasons", LabelStyle::Secondary))
    , m_warnings(makeParagraph("adviceWarnings", LabelStyle::Error))
    , m_metrics(new QFormLayout)
    , m_checks(makeParagraph("adviceChecks", LabelStyle::Secondary))
    , m_backButton(makePushButton(tr("Back to recommendation"), "backToRecommended"))
    , m_exportButton(makePushButton(tr("Export…"), "tuneExport"))
    , m_simulateButton(makePushButton(tr("Show in Simulate"), "tuneSimulate"))
{
    m_policy->setFont(getScaledFont(1.25));
    m_metrics->setVerticalSpacing(2);
    m_exportButton->setProperty("primary", true);
    auto* content = new QWidget;
    auto* sections = new QVBoxLayout(content);
    sections->setContentsMargins(0, 0, 2, 0);
    sections->setSpacing(5);
    sections->addWidget(makeLabel(tr("Targets (maximum)"), LabelStyle::Strong));
    sections->addLayout(makeTargetForm());
    sections->addWidget(m_error);
    sections->addSpacing(6);
    for (QLabel* line : {m_heading, m_policy, m_reasons})
        sections->addWidget(line);
    sections->addWidget(m_backButton, 0, Qt::AlignLeft);
    sections->addLayout(m_metrics);
    sections->addWidget(m_warnings);
    sections->addWidget(m_checks);
    sections->addStretch();
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_exportButton);
    buttons->addWidget(m_simulateButton, 1);
    QVBoxLayout* layout = makeCardLayout(this);
    layout->addWidget(makeScrollArea(content), 1);
    layout->addLayout(buttons);
    setMinimumWidth(280);

    m_debounceTimer.setSingleShot(true);
    m_debounceTimer.setInterval(600);
    m_debounceTimer.callOnTimeout(this, &RecommendationPanel::applyTargets);
    connect(m_exportButton, &QPushButton::clicked, this, &RecommendationPanel::exportRequested);
    connect(m_simulateButton, &QPushButton::clicked, this, &RecommendationPanel::simulationRequested);
    connect(m_backButton, &QPushButton::clicked, this, [this] {
        m_tuning.selectCell(m_tuning.getRecommendation() ? m_tuning.getRecommendation()->cell.value_or(0) : 0);
    });
    connect(&tuning, &session::TuningSession::evaluationChanged, this, &RecommendationPanel::showEvaluation);
    connect(&tuning.getSimulation(), &session::SimulationSession::targetsChanged, this,
            &RecommendationPanel::showTargets);
    connect(&tuning.getSimulation(), &session::SimulationSession::workloadChanged, this,
            &RecommendationPanel::showEvaluation);
    showTargets();
    showEvaluation();
}

QLayout* RecommendationPanel::makeTargetForm()
{
    auto* form = new QFormLayout;
    form->setVerticalSpacing(3);
    for (const tune::TargetSetting& setting : tune::getTargetSettings()) {
        const QString title = QString::fromStdString(formatMessage(setting.title));
        QLineEdit* field = m_fields[setting.name] =
            assignNames(new QLineEdit, QString::fromStdString(setting.name), title);
        field->setToolTip(toToolTip(
            tr("%1, such as %2")
                .arg(QString::fromStdString(formatMessage(setting.help)), QString::fromStdString(setting.example))));
        form->addRow(makeLabel(title, LabelStyle::Secondary), field);
        connect(field, &QLineEdit::textEdited, &m_debounceTimer, qOverload<>(&QTimer::start));
        connect(field, &QLineEdit::editingFinished, this, &RecommendationPanel::applyTargets);
    }
    return form;
}

void RecommendationPanel::applyTargets()
{
    m_debounceTimer.stop();
    try {
        tune::TargetStrings changes;
        for (const auto& [name, field] : m_fields) {
            QString text = field->text().trimmed();
            // These fields accept only percentages, so the % sign is optional.
            if (bool isPlainNumber = false;
                (name == "max-rejected" || name == "max-keys-hit") && (text.toDouble(&isPlainNumber), isPlainNumber))
                text += '%';
            changes[name] = text.toStdString();
        }
        m_tuning.setTargets(changes);
        setTextOrHide(m_error, {});
    } catch (const InputError& error) {
        setTextOrHide(m_error, QString::fromUtf8(error.what()));
    }
}

void RecommendationPanel::commitTargets()
{
    if (m_debounceTimer.isActive() || !m_error->isHidden())
        applyTargets();
    if (!m_error->isHidden())
        throw InputError(tr("A target is invalid, so nothing was saved. %1").arg(m_error->text()).toStdString());
}

void RecommendationPanel::showTargets()
{
    // The defaults are shown as field values, so that adding another target keeps them.
    tune::TargetStrings targets = m_tuning.getEffectiveTargets();
    for (const tune::TargetSetting& setting : tune::getTargetSettings()) {
        QLineEdit* field = m_fields.at(setting.name);
        field->setPlaceholderText((setting.name == "abuse-above" ? tr("none; e.g. %1") : tr("any; e.g. %1"))
                                      .arg(QString::fromStdString(setting.example)));
        if (!field->hasFocus() || !field->isModified())
            field->setText(QString::fromStdString(targets[setting.name]));
    }
}

void RecommendationPanel::showEvaluation()
{
    const auto& evaluation = m_tuning.getEvaluation();
    const auto& recommendation = m_tuning.getRecommendation();
    for (QPushButton* button : {m_exportButton, m_simulateButton})
        button->setEnabled(evaluation != nullptr);
    while (m_metrics->rowCount() > 0)
        m_metrics->removeRow(0);
    if (!evaluation || !recommendation) {
        m_heading->setText(m_tuning.getSimulation().getWorkload() == nullptr ? tr("No traffic yet.")
                               : m_tuning.hasNoOrdinaryClients() ? tr("Every client is an abuser or exempt.")
                               : m_tuning.isCancelled()          ? tr("The search was cancelled.")
                                                                 : tr("Searching…"));
        for (QWidget* widget : QWidgetList{m_policy, m_reasons, m_warnings, m_checks, m_backButton})
            widget->hide();
        return;
    }
    const session::TuningInputs& inputs = m_tuning.getInputs();
    const tune::PolicyImpact& impact = evaluation->proposed.impact;
    const bool isRecommended = impact.getPolicy() == recommendation->policy;
    const auto violations = tune::findViolations(impact.score, *inputs.dataset, inputs.targets);
    m_heading->setText(!isRecommended                   ? tr("Selected candidate")
                           : recommendation->targetsMet ? tr("Recommended")
                                                        : tr("No candidate meets the targets. Closest:"));
    setTextOrHide(m_policy, toDisplayText(impact.getPolicy().toNotation()));
    m_policy->setToolTip(toToolTip(QString::fromStdString(impact.getPolicy().getDescription())));
    setTextOrHide(m_reasons,
                  isRecommended && recommendation->targetsMet
                      ? QString::fromStdString(tune::formatReasons(recommendation->reasons))
                      : violations.empty() ? tr("This candidate meets the targets.")
                                           : QString());
    m_backButton->setHidden(isRecommended);
    for (const auto& row : report::makeImpactTable(evaluation->proposed, *inputs.dataset).rows) {
        QLabel* value = makeLabel(QString::fromStdString(row[1].text));
        value->setAlignment(Qt::AlignRight);
        m_metrics->addRow(makeLabel(QString::fromStdString(row[0].text), LabelStyle::Secondary), value);
    }
    QStringList warnings;
    QStringList passed;
    if (!violations.empty())
        warnings << QString::fromStdString(tune::formatReasons(violations));
    for (const tune::ValidationCheck& check : m_tuning.getResult().getChecks())
        (check.hasPassed() ? passed : warnings)
            << (check.hasPassed() ? "✓ " : "") + QString::fromStdString(tune::formatCheck(check));
    setTextOrHide(m_warnings, warnings.join("\n\n"));
    setTextOrHide(m_checks, passed.join('\n'));
}

} // namespace sluice::ui
