#include "tests/support/server.h"
#include "tests/support/suite.h"
#include "ui/common/key_table.h"
#include "ui/tune/table_rows.h"

#include <QHeaderView>
#include <QTableView>

namespace sluice::testing {
namespace {

/// Clicks the heading of `column` `clickCount` times, and returns the names in their displayed order.
QStringList sortByColumn(const report::ReportTable& table, int column, int clickCount = 1)
{
    ui::KeyTable widget(ui::KeyTable::unsorted, {8});
    widget.setRows(std::make_shared<ui::TableRows>(std::make_shared<report::ReportTable>(table), QString()));
    const auto* view = widget.findChild<QTableView*>();
    for (int click = 0; click < clickCount; ++click)
        emit view->horizontalHeader()->sectionClicked(column);
    waitUntil([&] { return !widget.isBusy(); });
    QStringList names;
    for (int row = 0; row < view->model()->rowCount(); ++row)
        names << view->model()->index(row, 0).data().toString();
    return names;
}

report::ReportTable makeTable(const std::vector<std::pair<std::string, std::string>>& namesAndKinds)
{
    report::ReportTable table{"Clients", {"Client", "Kind"}, 2};
    for (const auto& [name, kind] : namesAndKinds)
        table.rows.push_back({{name}, {kind}});
    return table;
}

class KeyTableTest : public QObject {
    Q_OBJECT

    QLocale m_originalLocale;

private slots:
    void cleanup() { QLocale::setDefault(m_originalLocale); }

    void chineseTextSortsByPinyin()
    {
        QLocale::setDefault(QLocale("zh_CN"));
        // The two kinds have the same first UTF-8 byte, and their pinyin order is the reverse of their byte order.
        const report::ReportTable table = makeTable({{"a", "普通"}, {"b", "滥用者"}, {"c", "普通"}, {"d", "滥用者"}});
        QCOMPARE(sortByColumn(table, 1), (QStringList{"b", "d", "a", "c"}));
        QCOMPARE(sortByColumn(table, 1, 2), (QStringList{"a", "c", "b", "d"}));
    }

    void namesSortAlphabeticallyWithNumbersByValue()
    {
        QLocale::setDefault(QLocale("en_US"));
        const report::ReportTable table =
            makeTable({{"Zoe", ""}, {"user10", ""}, {"émile", ""}, {"user2", ""}, {"10.0.0.10", ""}, {"10.0.0.9", ""}});
        QCOMPARE(sortByColumn(table, 0), (QStringList{"10.0.0.9", "10.0.0.10", "émile", "user2", "user10", "Zoe"}));
    }

    void namesSortByBytesAboveTheCollationLimit()
    {
        report::ReportTable table = makeTable({{"apple", ""}, {"Zoe", ""}});
        table.rows.resize(100'000, {{"zzz"}, {""}});
        QCOMPARE(sortByColumn(table, 0).first(2), (QStringList{"apple", "Zoe"}));
        table.rows.push_back(table.rows.back());
        QCOMPARE(sortByColumn(table, 0).first(2), (QStringList{"Zoe", "apple"}));
    }

    void emptyCellsSortLast()
    {
        QCOMPARE(sortByColumn(makeTable({{"a", ""}, {"b", "exempt"}, {"c", "abuser"}}), 1),
                 (QStringList{"c", "b", "a"}));
    }
};

SLUICE_TEST(KeyTableTest);

} // namespace
} // namespace sluice::testing

#include "key_table_test.moc"
