#include "ui/tune/client_peaks_panel.h"

#include "ui/common/key_table.h"
#include "ui/common/widgets.h"
#include "ui/tune/charts.h"
#include "ui/tune/client_lists_dialog.h"

#include <QComboBox>

namespace sluice::ui {
namespace {

class PeakRows : public RowSource {
public:
    explicit PeakRows(session::TuningInputs inputs)
        : m_inputs(std::move(inputs))
    {
        headers = {{QObject::tr("Client"), {}, true},
                   {QObject::tr("Kind"), {}, true},
                   {QObject::tr("Peak"), QObject::tr("Maximum sent in any sliding window of this length")}};
    }

    [[nodiscard]] std::size_t size() const override { return m_inputs.peaks->byKey.size(); }
    [[nodiscard]] std::string_view getName(std::size_t row) const override
    {
        return m_inputs.dataset->clients->getName(static_cast<KeyId>(row));
    }
    [[nodiscard]] double getSortKey(std::size_t row, int column) const override
    {
        return column == 1 ? -static_cast<double>(m_inputs.dataset->clientClasses[row]) : m_inputs.peaks->byKey[row];
    }

    [[nodiscard]] QString getCellText(std::size_t row, int column) const override
    {
        const tune::ClientClass clientClass = m_inputs.dataset->clientClasses[row];
        return column == 2 ? toCompactText(m_inputs.peaks->byKey[row])
            : clientClass == tune::ClientClass::Ordinary
            ? QString()
            : QString::fromStdString(report::formatClientClass(clientClass));
    }

private:
    session::TuningInputs m_inputs;
};

} // namespace

ClientPeaksPanel::ClientPeaksPanel(session::TuningSession& tuning)
    : m_tuning(tuning)
    , m_window(assignNames(new QComboBox, "peakWindow", tr("Peak window length")))
    , m_chart(new ThresholdChart(tuning))
    , m_percentiles(makeParagraph("percentiles", LabelStyle::Secondary))
    , m_keyTable(new KeyTable(2, {7, 7}))
    , m_abuserButton(makePushButton(tr("Abuser"), "markAbuser"))
    , m_exemptButton(makePushButton(tr("Exempt"), "markExempt"))
    , m_editLists(makePushButton(tr("Lists…"), "editClientLists"))
    , m_unmatched(makeParagraph("unmatchedClients", LabelStyle::Error))
{
    for (const Micros window : {second, 10 * second, minute, 10 * minute, hour, day})
        m_window->addItem(QString::fromStdString(formatPeriod(window)), qint64{window});
    m_window->setCurrentIndex(m_window->findData(qint64{tuning.getPeakWindow()}));
    m_abuserButton->setToolTip(tr("Should be limited: its rejected requests do not count against the targets"));
    m_exemptButton->setToolTip(tr("Never limited, but counts towards backend load"));
    auto* heading = new QHBoxLayout;
    heading->addWidget(makeLabel(tr("Peak window"), LabelStyle::Strong));
    heading->addWidget(m_window, 1);
    auto* classButtons = new QHBoxLayout;
    QVBoxLayout* layout = makeCardLayout(this);
    layout->addLayout(heading);
    layout->addWidget(m_chart, 2);
    layout->addWidget(m_percentiles);
    layout->addWidget(m_keyTable, 4);
    layout->addWidget(m_unmatched);
    layout->addLayout(classButtons);
    m_unmatched->hide();
    setMinimumWidth(250);

    for (const auto& [button, clientClass] :
         {std::pair(m_abuserButton, tune::ClientClass::Abuser), {m_exemptButton, tune::ClientClass::Exempt}}) {
        button->setCheckable(true);
        classButtons->addWidget(button, 1);
        connect(button, &QPushButton::clicked, this, [this, buttonClass = clientClass](bool checked) {
            if (m_selectedKey)
                m_tuning.setClientClass(*m_selectedKey, checked ? buttonClass : tune::ClientClass::Ordinary);
            updateClassButtons();
        });
    }
    classButtons->addWidget(m_editLists, 1);
    m_editLists->setToolTip(tr("Edit the abusers and exempt clients as text, with networks"));
    connect(m_editLists, &QPushButton::clicked, this, [this] { showClientListsDialog(m_tuning, this); });
    connect(m_window, &QComboBox::activated, this,
            [this] { m_tuning.setPeakWindow(m_window->currentData().toLongLong()); });
    connect(m_keyTable, &KeyTable::rowSelected, this, [this](const RowSource& rows, std::size_t row) {
        if (row < m_clients->size() && rows.getName(row) == m_clients->getName(static_cast<KeyId>(row)))
            m_selectedKey = static_cast<KeyId>(row);
        updateClassButtons();
    });
    connect(&tuning, &session::TuningSession::inputsChanged, this, &ClientPeaksPanel::showInputs);
    updateClassButtons();
}

void ClientPeaksPanel::showInputs()
{
    const session::TuningInputs& inputs = m_tuning.getInputs();
    if (std::exchange(m_clients, inputs.dataset->clients) != inputs.dataset->clients) {
        m_selectedKey.reset();
        m_keyTable->selectKey({});
    }
    if (m_window->findData(qint64{inputs.peaks->window}) < 0)
        m_window->addItem(QString::fromStdString(formatPeriod(inputs.peaks->window)), qint64{inputs.peaks->window});
    m_window->setCurrentIndex(m_window->findData(qint64{inputs.peaks->window}));
    m_percentiles->setText(QString::fromStdString(inputs.peaks->formatSummary()));
    setTextOrHide(m_unmatched, QString::fromStdString(inputs.dataset->formatUnmatchedEntries()));
    m_keyTable->setRows(std::make_shared<PeakRows>(inputs));
    updateClassButtons();
}

void ClientPeaksPanel::updateClassButtons()
{
    const tune::ClientClass clientClass =
        m_selectedKey ? m_tuning.getInputs().dataset->clientClasses[*m_selectedKey] : tune::ClientClass::Ordinary;
    m_editLists->setEnabled(m_clients != nullptr);
    m_abuserButton->setEnabled(m_selectedKey.has_value());
    m_exemptButton->setEnabled(m_selectedKey.has_value());
    m_abuserButton->setChecked(clientClass == tune::ClientClass::Abuser);
    m_exemptButton->setChecked(clientClass == tune::ClientClass::Exempt);
}

} // namespace sluice::ui
