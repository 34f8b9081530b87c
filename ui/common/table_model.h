#pragma once

#include <QAbstractTableModel>

#include <memory>

namespace sluice::ui {

/// Immutable table rows, which a worker thread may sort while they are displayed. Column 0 is the row name.
class RowSource {
public:
    struct ColumnHeader {
        QString title;
        QString help;
        /// Text is left-aligned and first sorts ascending; numbers are right-aligned and first sort descending.
        bool isText = false;
    };

    virtual ~RowSource() = default;
    [[nodiscard]] virtual std::size_t size() const = 0;
    [[nodiscard]] virtual std::string_view getName(std::size_t row) const = 0;
    /// A unique ID that is stable across updates.
    [[nodiscard]] virtual std::string_view getRowId(std::size_t row) const { return getName(row); }
    [[nodiscard]] virtual QString getCellText(std::size_t row, int column) const = 0;
    /// The sort key of a column other than the first. Text columns are collated instead, except in very large tables.
    [[nodiscard]] virtual double getSortKey(std::size_t row, int column) const = 0;
    /// A secondary line under the name, drawn if `hasNotes` is set.
    [[nodiscard]] virtual QString getNote(std::size_t) const { return {}; }
    /// The fraction of the cell that a warning bar fills, from 0 to 1.
    [[nodiscard]] virtual double getBarFraction(std::size_t, int) const { return 0; }

    /// The text under the table when `listedCount` rows are listed.
    [[nodiscard]] virtual QString formatSummary(std::size_t listedCount) const;

    std::vector<ColumnHeader> headers;
    bool hasNotes = false;
};

/// Shows a RowSource in a given order. Updates avoid a model reset, so the view keeps its scroll position.
class TableModel : public QAbstractTableModel {
public:
    static constexpr int barRole = Qt::UserRole;
    static constexpr int noteRole = Qt::AccessibleDescriptionRole;
    using QAbstractTableModel::QAbstractTableModel;

    /// The header of `sortColumn` gets a sort indicator.
    void setRows(std::shared_ptr<const RowSource> rows, std::vector<std::uint32_t> order, int sortColumn,
                 Qt::SortOrder direction);
    [[nodiscard]] const RowSource& getRows() const { return *m_rows; }
    [[nodiscard]] const std::vector<std::uint32_t>& getRowOrder() const { return m_order; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const RowSource> m_rows;
    std::vector<std::uint32_t> m_order;
    int m_sortColumn = 0;
    Qt::SortOrder m_direction = Qt::AscendingOrder;
};

} // namespace sluice::ui
