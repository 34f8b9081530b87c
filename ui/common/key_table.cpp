#include "ui/common/key_table.h"

#include "core/analysis/decision_csv_writer.h"
#include "core/secrets/masking.h"
#include "core/traffic/client_list.h"
#include "ui/common/collation.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QPainter>
#include <QStyledItemDelegate>

namespace sluice::ui {
namespace {

/// Further rows are reachable only through the filter.
constexpr std::size_t maxListedRows = 10'000;
/// Collating millions of names takes seconds, so larger tables sort names by their bytes and other text by its rank.
constexpr std::size_t maxCollatedRows = 100'000;

QString getRowNote(const QModelIndex& cell)
{
    return cell.siblingAtColumn(0).data(TableModel::noteRole).toString();
}

class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyleOptionViewItem plain = option;
        plain.state &= ~QStyle::State_HasFocus;
        QStyledItemDelegate::paint(painter, plain, index);
        QRect firstLine = option.rect;
        if (const QString note = getRowNote(index); !note.isEmpty()) {
            firstLine.setHeight(option.fontMetrics.height() + 2);
            // The note spans the whole row, and each cell draws its own part.
            const auto& viewport = dynamic_cast<const QAbstractScrollArea&>(*option.widget).viewport()->rect();
            const QRect line(QPoint(3, firstLine.bottom()), QPoint(viewport.right() - 3, option.rect.bottom() - 5));
            painter->save();
            painter->setClipRect(option.rect);
            painter->setFont(getScaledFont(0.82));
            painter->setPen(getTheme().secondaryText);
            painter->drawText(line, Qt::AlignVCenter,
                              painter->fontMetrics().elidedText(note, Qt::ElideMiddle, line.width()));
            painter->restore();
        }
        if (const double fraction = index.data(TableModel::barRole).toDouble(); fraction > 0) {
            const QRectF cell = QRectF(firstLine).adjusted(8, 0, -3, -1);
            const double width = std::max(2.0, cell.width() * std::min(fraction, 1.0));
            painter->fillRect(QRectF(cell.right() - width, cell.bottom() - 2, width, 2), getTheme().refused);
        }
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        // The head and tail of a masked credential identify it, and its digest does not.
        if (secrets::findMaskedValue(option->text.toStdString()))
            option->textElideMode = Qt::ElideRight;
        if (!getRowNote(index).isEmpty())
            option->displayAlignment = (option->displayAlignment & Qt::AlignHorizontal_Mask) | Qt::AlignTop;
    }
};

struct SortEntry {
    double sortKey;
    std::uint32_t row;
    /// The position among the rows that match the filter.
    std::uint32_t index;
};

/// The rows of the first `maxListedRows` entries in the order of `isBefore`.
template <class Compare> std::vector<std::uint32_t> selectFirstRows(std::vector<SortEntry>& entries, Compare isBefore)
{
    std::vector<std::uint32_t> order(std::min(entries.size(), maxListedRows));
    const auto last = entries.begin() + std::ssize(order);
    std::nth_element(entries.begin(), last, entries.end(), isBefore);
    std::sort(entries.begin(), last, isBefore);
    std::transform(entries.begin(), last, order.begin(), [](const SortEntry& entry) { return entry.row; });
    return order;
}

/// Empty cells are last in ascending order.
std::vector<std::uint32_t> collateRows(const RowSource& rows, std::vector<SortEntry>& entries, int column,
                                       bool descending)
{
    std::vector<QString> texts;
    texts.reserve(entries.size());
    for (const SortEntry& entry : entries)
        texts.push_back(column == 0 ? QString::fromUtf8(rows.getName(entry.row)) : rows.getCellText(entry.row, column));
    const QCollator collator = makeCollator();
    return selectFirstRows(entries, [&](const SortEntry& a, const SortEntry& b) {
        const QString& left = texts[a.index];
        const QString& right = texts[b.index];
        if (left.isEmpty() != right.isEmpty())
            return left.isEmpty() == descending;
        const int order = left == right ? 0 : collator.compare(left, right);
        return order != 0 ? (order > 0) == descending : a.row < b.row;
    });
}

/// Returns the indices of the first maxListedRows rows that match `filter`, in sort order.
std::vector<std::uint32_t> filterAndSortRows(const RowSource& rows, const std::string& filter, int column,
                                             Qt::SortOrder direction)
{
    const bool descending = direction == Qt::DescendingOrder;
    const bool isSorted = column >= 0 && column < std::ssize(rows.headers);
    const traffic::KeyNameFilter nameFilter(filter);
    std::vector<SortEntry> entries;
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
        if (nameFilter.matches(rows.getName(row)))
            entries.push_back({isSorted && column > 0 ? rows.getSortKey(row, column) * (descending ? -1 : 1) : 0, row,
                               static_cast<std::uint32_t>(entries.size())});
    }
    if (isSorted && rows.headers[static_cast<std::size_t>(column)].isText && entries.size() <= maxCollatedRows)
        return collateRows(rows, entries, column, descending);
    return selectFirstRows(entries, [&](const SortEntry& a, const SortEntry& b) {
        const int nameOrder = column == 0 ? rows.getName(a.row).compare(rows.getName(b.row)) : 0;
        return nameOrder != 0 ? (nameOrder > 0) == descending : std::tie(a.sortKey, a.row) < std::tie(b.sortKey, b.row);
    });
}

} // namespace

KeyTable::KeyTable(int sortColumn, std::vector<int> widths, QWidget* parent)
    : QWidget(parent)
    , m_filter(assignNames(new QLineEdit, "keyFilter", tr("Filter keys")))
    , m_view(assignNames(new QTableView, "keyTable", tr("Keys")))
    , m_summary(makeParagraph("keySummary", LabelStyle::Secondary))
    , m_widths(std::move(widths))
    , m_sortColumn(sortColumn)
{
    m_filter->setPlaceholderText(tr("Filter keys"));
    m_filter->setClearButtonEnabled(true);
    m_view->setModel(&m_model);
    m_view->setItemDelegate(new CellDelegate(m_view));
    applyListStyle(m_view);
    m_view->setTextElideMode(Qt::ElideMiddle);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_filter);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_summary);

    QAction* copy = makeAction(this, tr("Copy row"), "copyRow", QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    m_view->addAction(copy);
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(copy, &QAction::triggered, this, &KeyTable::copySelection);
    connect(m_filter, &QLineEdit::textChanged, this, &KeyTable::updateRowOrder);
    connect(m_filter, &QLineEdit::returnPressed, this, [this] {
        m_view->selectRow(0);
        m_view->setFocus();
    });
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(m_view, signal, this, [this](const QModelIndex& index) {
            emit rowActivated(m_model.getRows(), m_model.getRowOrder()[static_cast<std::size_t>(index.row())]);
        });
    connect(m_view->horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
        const bool ascending = column == m_sortColumn ? m_direction == Qt::DescendingOrder
                                                      : m_rows->headers[static_cast<std::size_t>(column)].isText;
        m_sortColumn = column;
        m_direction = ascending ? Qt::AscendingOrder : Qt::DescendingOrder;
        updateRowOrder();
    });
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selection) {
                if (m_updating || selection.isEmpty())
                    return;
                const std::size_t row = m_model.getRowOrder()[static_cast<std::size_t>(selection.first().top())];
                m_selectedId = m_model.getRows().getRowId(row);
                emit rowSelected(m_model.getRows(), row);
            });
}

void KeyTable::setRows(std::shared_ptr<const RowSource> rows)
{
    m_rows = std::move(rows);
    updateRowOrder();
}

void KeyTable::selectKey(const std::string& rowId)
{
    if (std::exchange(m_selectedId, rowId) != rowId)
        highlightSelection();
}

void KeyTable::focusFilter()
{
    m_filter->setFocus();
    m_filter->selectAll();
}

void KeyTable::updateRowOrder()
{
    if (!m_rows)
        return;
    m_sortTask.run([this, rows = m_rows, filter = m_filter->text().trimmed().toStdString(), column = m_sortColumn,
                    direction = m_direction](const concurrency::ProgressCallback&) {
        return [=, this, order = filterAndSortRows(*rows, filter, column, direction)] {
            const bool columnsChanged = m_model.columnCount() != std::ssize(rows->headers);
            m_updating = true;
            m_model.setRows(rows, order, column, direction);
            highlightSelection();
            for (int i = 0; columnsChanged && i < std::ssize(m_widths); ++i) {
                m_view->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
                m_view->setColumnWidth(
                    i + 1, m_widths[static_cast<std::size_t>(i)] * fontMetrics().horizontalAdvance('0') + 8);
            }
            m_view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() * (rows->hasNotes ? 2 : 1) + 6);
            m_summary->setText(rows->formatSummary(order.size()));
        };
    });
}

void KeyTable::highlightSelection()
{
    m_updating = true;
    const auto& order = m_model.getRowOrder();
    const auto found =
        std::ranges::find(order, m_selectedId, [this](std::size_t row) { return m_model.getRows().getRowId(row); });
    // Disable auto-scroll, which would override the user's scroll position on every update.
    m_view->setAutoScroll(false);
    m_view->selectionModel()->setCurrentIndex(m_model.index(static_cast<int>(found - order.begin()), 0),
                                              QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    m_view->setAutoScroll(true);
    m_updating = false;
}

void KeyTable::copySelection() const
{
    QStringList cells;
    for (const QModelIndex& index : m_view->selectionModel()->selectedIndexes())
        cells << (index.column() == 0
                      ? QString::fromStdString(analysis::escapeCsvCell(index.data().toString().toStdString()))
                      : index.data().toString());
    QApplication::clipboard()->setText(cells.join('\t'));
}

} // namespace sluice::ui
