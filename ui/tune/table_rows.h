#pragma once

#include "core/report/tables.h"
#include "ui/common/table_model.h"

namespace sluice::ui {

/// Adapts a ReportTable for display in a KeyTable.
class TableRows : public RowSource {
public:
    /// `summaryText` is shown below the table.
    TableRows(std::shared_ptr<const report::ReportTable> table, QString summaryText)
        : m_table(std::move(table))
        , m_summaryText(std::move(summaryText))
    {
        for (const std::string& heading : m_table->headings)
            headers.push_back({QString::fromStdString(heading), {}, headers.size() < m_table->textColumnCount});
    }

    [[nodiscard]] std::size_t size() const override { return m_table->rows.size(); }
    [[nodiscard]] std::string_view getName(std::size_t row) const override { return getCell(row, 0).text; }
    [[nodiscard]] QString getCellText(std::size_t row, int column) const override
    {
        return QString::fromStdString(getCell(row, column).text);
    }
    [[nodiscard]] double getSortKey(std::size_t row, int column) const override
    {
        return getCell(row, column).number.value_or(0);
    }
    [[nodiscard]] QString formatSummary(std::size_t matchCount) const override
    {
        return matchCount == size() ? m_summaryText : RowSource::formatSummary(matchCount);
    }

private:
    [[nodiscard]] const report::ReportTable::Cell& getCell(std::size_t row, int column) const
    {
        return m_table->rows[row].at(static_cast<std::size_t>(column));
    }

    std::shared_ptr<const report::ReportTable> m_table;
    QString m_summaryText;
};

} // namespace sluice::ui
