#include "ui/policy/export_dialog.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/concurrency/latest_task_runner.h"
#include "core/session/policy_export.h"
#include "core/storage/versioned_json.h"
#include "ui/common/widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QFileDialog>
#include <QFontDatabase>
#include <QPlainTextEdit>

namespace sluice::ui {
namespace {

class ExportDialog : public QDialog {
    Q_OBJECT
public:
    ExportDialog(session::PolicyExport source, const traffic::ClientList& exempt, QWidget* parent)
        : QDialog(parent)
        , m_source(std::move(source))
    {
        setObjectName("exportDialog");
        setWindowTitle(tr("Export policy"));
        for (const exporter::ExportTarget& target : exporter::getExportTargets())
            m_targets->addItem(QString::fromStdString(formatMessage(target.title)));
        if (!m_source.trace.costs.empty())
            m_targets->setCurrentIndex(static_cast<int>(
                std::ranges::find(exporter::getExportTargets(), true, &exporter::ExportTarget::supportsCosts)
                - exporter::getExportTargets().begin()));
        m_text->setReadOnly(true);
        m_text->setTabChangesFocus(true);
        m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
        QFont fixedFont = QFontDatabase::systemFont(QFontDatabase::FixedFont);
        fixedFont.setPointSizeF(font().pointSizeF() * 0.9);
        m_text->setFont(fixedFont);
        m_text->setTabStopDistance(QFontMetricsF(fixedFont).horizontalAdvance("    "));
        buildLayout();
        connect(m_targets, &QComboBox::currentIndexChanged, this, &ExportDialog::showTarget);
        connect(&m_comparisonTask, &concurrency::LatestTaskRunner::failed, this,
                [this](const QString& message) { setTextOrHide(m_effect, message); });
        if (exempt.empty() || m_source.trace.size() == 0)
            showTarget();
        else
            resolveExemptClients(exempt);
    }

private:
    void resolveExemptClients(const traffic::ClientList& list)
    {
        // The export is incomplete until the exempt clients are resolved.
        setEnabled(false);
        m_comparisonTask.run([this, list, names = m_source.trace.getPrimaryKeyColumn().names](
                                 const concurrency::ProgressCallback& progress) {
            return [this, exempt = session::resolveExemptClients(list, *names, progress)] {
                m_source.clientProfile.exempt = exempt;
                setEnabled(true);
                m_targets->setFocus();
                showTarget();
            };
        });
    }

    [[nodiscard]] const exporter::ExportTarget& getTarget() const
    {
        return exporter::getExportTargets()[static_cast<std::size_t>(m_targets->currentIndex())];
    }

    void buildLayout()
    {
        auto* sidebar = new QWidget;
        auto* notes = new QVBoxLayout(sidebar);
        notes->setContentsMargins({});
        notes->setSpacing(10);
        notes->addWidget(m_effect);
        notes->addWidget(m_differences);
        notes->addWidget(m_deployed);
        notes->addStretch();
        auto* card = new QFrame;
        card->setFixedWidth(280);
        QVBoxLayout* targetLayout = makeCardLayout(card);
        targetLayout->addWidget(makeLabel(tr("Export to"), LabelStyle::Secondary));
        targetLayout->addWidget(m_targets);
        targetLayout->addSpacing(6);
        targetLayout->addWidget(makeScrollArea(sidebar), 1);
        auto* body = new QHBoxLayout;
        body->addWidget(card);
        body->addWidget(m_text, 1);

        auto* buttons = new QHBoxLayout;
        buttons->addWidget(m_status, 1);
        const auto addButton = [&](const QString& text, const QString& name, auto action) {
            QPushButton* button = makePushButton(text, name);
            buttons->addWidget(button);
            connect(button, &QPushButton::clicked, this, action);
        };
        addButton(tr("Copy"), "copyExport", &ExportDialog::copyToClipboard);
        addButton(tr("Save…"), "saveExport", &ExportDialog::openSaveDialog);
        addButton(tr("Close"), "closeExport", &QDialog::reject);

        auto* layout = new QVBoxLayout(this);
        layout->addLayout(body, 1);
        layout->addWidget(m_error);
        layout->addLayout(buttons);
        resize(1120, 600);
    }

    void showTarget()
    {
        m_export = m_source.exportTo(getTarget());
        m_text->setPlainText(QString::fromStdString(m_export.text));
        QStringList differences;
        std::ranges::transform(m_export.differences, std::back_inserter(differences), QString::fromStdString);
        setTextOrHide(m_differences,
                      differences.isEmpty() && (m_source.trace.costs.empty() || getTarget().supportsCosts)
                          ? tr("The export covers the whole policy.")
                          : differences.join("\n\n"));
        setTextOrHide(m_deployed,
                      m_export.deployedPolicy && m_export.deployedPolicy != m_source.policy
                          ? tr("Effective policy: %1").arg(toDisplayText(m_export.deployedPolicy->toNotation()))
                          : QString());
        showStatus({}, {});
        m_comparisonTask.cancel();
        setTextOrHide(m_effect, m_source.trace.size() == 0 ? QString() : tr("Comparing decisions…"));
        if (m_source.trace.size() == 0)
            return;
        m_comparisonTask.run(
            [label = m_effect, source = m_source, target = &getTarget()](const concurrency::ProgressCallback&) {
                const QString summary = QString::fromStdString(source.computeEffect(*target).summary);
                return [label, summary] { setTextOrHide(label, summary); };
            });
    }

    void showStatus(const QString& status, const QString& error)
    {
        m_status->setText(status);
        setTextOrHide(m_error, error);
    }

    void copyToClipboard()
    {
        QApplication::clipboard()->setText(QString::fromStdString(m_export.text));
        showStatus(tr("Copied."), {});
    }

    void openSaveDialog()
    {
        auto* dialog = new QFileDialog(this, tr("Save export"));
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->selectFile(QString::fromStdString(getTarget().fileName));
        connect(dialog, &QFileDialog::fileSelected, this, &ExportDialog::saveToFile);
        dialog->open();
    }

    void saveToFile(const QString& path)
    {
        try {
            storage::writeFileAtomically(path, QByteArray::fromStdString(m_export.text), markTranslatable("export"));
            showStatus(tr("Saved %1.").arg(path), {});
        } catch (const InputError& error) {
            showStatus({}, QString::fromUtf8(error.what()));
        }
    }

    session::PolicyExport m_source;
    exporter::ExportResult m_export;
    QComboBox* m_targets = assignNames(new QComboBox, "exportTarget", tr("Export to"));
    QPlainTextEdit* m_text = assignNames(new QPlainTextEdit, "exportText", tr("Exported text"));
    QLabel* m_effect = makeParagraph("exportEffect", LabelStyle::Strong);
    QLabel* m_differences = makeParagraph("exportDifferences");
    QLabel* m_deployed = makeParagraph("exportDeployed", LabelStyle::Secondary);
    QLabel* m_status = makeParagraph("exportStatus", LabelStyle::Secondary);
    QLabel* m_error = makeParagraph("exportError", LabelStyle::Error);
    concurrency::LatestTaskRunner m_comparisonTask;
};

} // namespace

void openExportDialog(const Policy& policy, const traffic::Trace& trace, const traffic::ImportOptions& options,
                      const tune::TargetStrings& targets, QWidget* parent)
{
    auto* dialog = new ExportDialog({policy, trace, options}, tune::getClientList(targets, "exempt"), parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

} // namespace sluice::ui

#include "export_dialog.moc"
