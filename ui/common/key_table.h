#pragma once

#include "core/concurrency/latest_task_runner.h"
#include "ui/common/table_model.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;

namespace sluice::ui {

/// A table of keys that is filtered and sorted on a worker thread. The selection persists across updates.
class KeyTable : public QWidget {
    Q_OBJECT
public:
    /// A `sortColumn` that keeps the rows in their source order.
    static constexpr int unsorted = -1;

    /// `widths` are those of the columns after the first, in digits.
    KeyTable(int sortColumn, std::vector<int> widths, QWidget* parent = nullptr);

    void setRows(std::shared_ptr<const RowSource> rows);
    void selectKey(const std::string& rowId);
    /// The field is above the table, unless the caller moves it to another layout.
    [[nodiscard]] QLineEdit* getFilterField() const { return m_filter; }
    void focusFilter();
    [[nodiscard]] bool isBusy() const { return m_sortTask.isBusy(); }

signals:
    /// The user selected a row.
    void rowSelected(const sluice::ui::RowSource& rows, std::size_t row);
    /// The user clicked a row, or pressed Enter on it.
    void rowActivated(const sluice::ui::RowSource& rows, std::size_t row);

private:
    void updateRowOrder();
    void highlightSelection();
    void copySelection() const;

    QLineEdit* m_filter;
    QTableView* m_view;
    QLabel* m_summary;
    TableModel m_model;
    std::vector<int> m_widths;
    std::shared_ptr<const RowSource> m_rows;
    std::string m_selectedId;
    int m_sortColumn;
    Qt::SortOrder m_direction = Qt::DescendingOrder;
    bool m_updating = false;
    concurrency::LatestTaskRunner m_sortTask;
};

} // namespace sluice::ui
