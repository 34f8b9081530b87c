#include "tests/ui/window_fixture.h"

#include <QAccessible>
#include <QAction>
#include <QDialog>
#include <QSplitter>
#include <QTabBar>

namespace sluice::testing {
namespace {

/// Returns the widgets of `window` in tab order.
QWidgetList getTabStops(QWidget* window)
{
    QWidgetList stops;
    for (QWidget* widget = window->nextInFocusChain(); widget != window; widget = widget->nextInFocusChain()) {
        if (widget->window() == window && widget->isVisible() && widget->isEnabled() && widget->focusProxy() == nullptr
            && (widget->focusPolicy() & Qt::TabFocus) != 0)
            stops << widget;
    }
    return stops;
}

/// Lists the controls whose accessible name contains no letter or digit.
QStringList findUnnamedControls(QWidget* window)
{
    QStringList unnamed;
    for (QWidget* control : getTabStops(window)) {
        const QString accessibleName = control->accessibleName().isEmpty()
            ? QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name)
            : control->accessibleName();
        if (std::ranges::none_of(accessibleName, [](QChar c) { return c.isLetterOrNumber(); }))
            unnamed << QString("%1 '%2' in %3")
                           .arg(control->metaObject()->className(), control->objectName(),
                                control->parent()->metaObject()->className());
    }
    return unnamed;
}

class AccessibilityTest : public QObject {
    Q_OBJECT

    const QByteArray m_csv = "time,ip\n1,a\n2,a\n";

    static void showWithData(WindowFixture& fixture, Server& server, int view)
    {
        server.runCommand({"SET", "rlflx:ann", "3", "EX", "600"});
        fixture.connectTo(server.getUrl());
        fixture.findWidget<QTabBar>("views")->setCurrentIndex(view);
        waitUntil([&] { return fixture.window.getCurrentView().prepareScreenshot(); });
    }

private slots:
    void everyControlHasAccessibleName_data()
    {
        QTest::addColumn<int>("view");
        QTest::addColumn<QString>("action");
        for (const QString& view : ui::getViewNames())
            QTest::newRow(qPrintable(view)) << static_cast<int>(ui::getViewNames().indexOf(view)) << "";
        for (const char* action : {"generateTraffic", "editImport", "exportPolicy", "connectServer"})
            QTest::newRow(action) << 0 << action;
        QTest::newRow("newLayout") << 2 << "newLayout";
    }

    void everyControlHasAccessibleName()
    {
        QFETCH(int, view);
        QFETCH(QString, action);
        Server server;
        WindowFixture fixture(m_csv);
        showWithData(fixture, server, view);
        if (!action.isEmpty())
            fixture.window.findChild<QAction*>(action)->trigger();
        QWidget* window = &fixture.window;
        for (QDialog* dialog : fixture.window.findChildren<QDialog*>())
            window = dialog->isVisible() ? dialog : window;
        QVERIFY(getTabStops(window).size() > 3);
        QCOMPARE(findUnnamedControls(window).join('\n'), "");
    }

    void tabOrderVisitsPanelsLeftToRight_data()
    {
        QTest::addColumn<int>("view");
        for (const int view : {0, 1, 2})
            QTest::newRow(qPrintable(ui::getViewNames()[view])) << view;
    }

    void tabOrderVisitsPanelsLeftToRight()
    {
        QFETCH(int, view);
        Server server;
        WindowFixture fixture(m_csv);
        showWithData(fixture, server, view);
        const auto* panels = fixture.window.getCurrentView().findChild<QSplitter*>();
        QList<int> visited;
        for (const QWidget* stop : getTabStops(&fixture.window)) {
            for (int panel = 0; panel < panels->count(); ++panel) {
                if (panels->widget(panel)->isAncestorOf(stop) && !visited.endsWith(panel))
                    visited << panel;
            }
        }
        QVERIFY(visited.size() >= 2);
        QVERIFY2(std::ranges::is_sorted(visited), qPrintable(QDebug::toString(visited)));
    }
};

SLUICE_TEST(AccessibilityTest);

} // namespace
} // namespace sluice::testing

#include "accessibility_test.moc"
