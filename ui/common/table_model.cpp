#include "ui/common/table_model.h"

#include "ui/common/widgets.h"

namespace sluice::ui {
namespace {

QVariant getAlignment(const RowSource::ColumnHeader& header)
{
    return static_cast<int>(Qt::AlignVCenter | (header.isText ? Qt::AlignLeft : Qt::AlignRight));
}

} // namespace

QString RowSource::formatSummary(std::size_t listedCount) const
{
    const auto totalCount = static_cast<std::int64_t>(size());
    if (listedCount == size())
        return toKeyCountText(totalCount);
    return listedCount == 0
        ? QObject::tr("No key matches. Clear the filter to see all %1.").arg(toCountText(totalCount))
        : QObject::tr("%1 of %2").arg(toCountText(static_cast<std::int64_t>(listedCount)), toKeyCountText(totalCount));
}

void TableModel::setRows(std::shared_ptr<const RowSource> rows, std::vector<std::uint32_t> order, int sortColumn,
                         Qt::SortOrder direction)
{
    const int oldCount = rowCount();
    const auto newCount = static_cast<int>(order.size());
    const bool columnsChanged = std::ssize(rows->headers) != columnCount();
    if (columnsChanged)
        beginResetModel();
    else if (newCount > oldCount)
        beginInsertRows({}, oldCount, newCount - 1);
    else if (newCount < oldCount)
        beginRemoveRows({}, newCount, oldCount - 1);
    m_rows = std::move(rows);
    m_order = std::move(order);
    m_sortColumn = sortColumn;
    m_direction = direction;
    if (columnsChanged)
        endResetModel();
    else if (newCount > oldCount)
        endInsertRows();
    else if (newCount < oldCount)
        endRemoveRows();
    emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    if (newCount > 0)
        emit dataChanged(index(0, 0), index(newCount - 1, columnCount() - 1));
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_rows ? 0 : static_cast<int>(m_rows->headers.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const std::size_t row = m_order[static_cast<std::size_t>(index.row())];
    const auto text = [&] {
        return index.column() == 0 ? toDisplayText(m_rows->getName(row)) : m_rows->getCellText(row, index.column());
    };
    const auto note = [&] { return index.column() == 0 && m_rows->hasNotes ? m_rows->getNote(row) : QString(); };
    switch (role) {
    case Qt::DisplayRole:
        return text();
    case Qt::ToolTipRole:
        return toToolTip((text() + '\n' + note()).trimmed());
    case noteRole:
        return note();
    case Qt::TextAlignmentRole:
        return getAlignment(m_rows->headers[static_cast<std::size_t>(index.column())]);
    case barRole:
        return m_rows->getBarFraction(row, index.column());
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const RowSource::ColumnHeader& header = m_rows->headers[static_cast<std::size_t>(section)];
    if (role == Qt::DisplayRole)
        return header.title + (section != m_sortColumn ? "" : m_direction == Qt::AscendingOrder ? " ↑" : " ↓");
    if (role == Qt::ToolTipRole)
        return header.help;
    return role == Qt::TextAlignmentRole ? getAlignment(header) : QVariant();
}

} // namespace sluice::ui
