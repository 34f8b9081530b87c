#include "ui/tune/client_lists_dialog.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/session/tuning_session.h"
#include "ui/common/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPlainTextEdit>

#include <deque>
#include <ranges>

namespace sluice::ui {
namespace {

class ClientListsDialog : public QDialog {
    Q_OBJECT
public:
    ClientListsDialog(session::TuningSession& tuning, QWidget* parent)
        : QDialog(parent)
        , m_tuning(tuning)
    {
        setObjectName("clientListsDialog");
        setWindowTitle(tr("Abusers and exempt clients"));
        auto* layout = new QVBoxLayout(this);
        QLabel* help = makeParagraph("clientListsHelp", LabelStyle::Secondary);
        help->setText(tr("One entry per line: a client's key, an address, or a network such as 192.0.2.0/24."));
        layout->addWidget(help);
        addList("abusers", tr("Abusers"));
        addList("exempt", tr("Exempt clients"));
        layout->addWidget(m_error);
        m_error->hide();
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        layout->addWidget(buttons);
        connect(buttons, &QDialogButtonBox::accepted, this, &ClientListsDialog::applyLists);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        resize(460, 420);
    }

private:
    struct List {
        std::string name;
        QPlainTextEdit* editor;
        /// A line that is left as it was keeps its entry, which may be a digest.
        std::map<QString, std::string> entryByLine;
        std::unique_ptr<concurrency::LatestTaskRunner> resolveJob = std::make_unique<concurrency::LatestTaskRunner>();
    };

    void addList(const std::string& name, const QString& title)
    {
        List& list =
            m_lists.emplace_back(name, assignNames(new QPlainTextEdit, QString::fromStdString(name) + "List", title));
        list.editor->setTabChangesFocus(true);
        list.editor->setReadOnly(true);
        layout()->addWidget(makeLabel(title, LabelStyle::Strong));
        layout()->addWidget(list.editor);
        const session::TuningInputs& inputs = m_tuning.getInputs();
        list.resolveJob->run(
            [&list, clients = name == "abusers" ? inputs.targets.abusers : inputs.targets.exempt,
             keys = inputs.dataset->getTrace().getPrimaryKeyColumn()](const concurrency::ProgressCallback& progress) {
                return [&list, clients, keys, resolved = clients.resolveEntries(*keys.names, progress)] {
                    for (const auto& [entry, keyName] : std::views::zip(clients.getEntries(), resolved)) {
                        const QString line = toDisplayText(traffic::formatClientEntry(keyName, keys.getFields()));
                        list.entryByLine[line.trimmed()] = entry;
                        list.editor->appendPlainText(line);
                    }
                    list.editor->setReadOnly(false);
                };
            });
    }

    void applyLists()
    {
        tune::TargetStrings changes;
        for (const List& list : m_lists) {
            std::vector<std::string> entries;
            for (const QString& line : list.editor->toPlainText().split('\n')) {
                if (const auto known = list.entryByLine.find(line.trimmed()); known != list.entryByLine.end())
                    entries.push_back(known->second);
                else if (!line.trimmed().isEmpty())
                    entries.push_back(line.trimmed().toStdString());
            }
            if (!list.editor->isReadOnly())
                changes[list.name] = join(entries, "\n");
        }
        try {
            m_tuning.setTargets(changes);
            accept();
        } catch (const InputError& error) {
            setTextOrHide(m_error, QString::fromUtf8(error.what()));
        }
    }

    session::TuningSession& m_tuning;
    std::deque<List> m_lists;
    QLabel* m_error = makeParagraph("clientListsError", LabelStyle::Error);
};

} // namespace

void showClientListsDialog(session::TuningSession& tuning, QWidget* parent)
{
    auto* dialog = new ClientListsDialog(tuning, parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

} // namespace sluice::ui

#include "client_lists_dialog.moc"
