#include "tests/ui/window_fixture.h"

#include <QAbstractButton>
#include <QLabel>
#include <QMimeData>
#include <QTableView>

namespace sluice::testing {
namespace {

ui::LaunchOptions makeLaunchOptions(const TemporaryDirectory& directory, const QByteArray& csv,
                                    const QStringList& policies)
{
    ui::LaunchOptions options;
    if (!csv.isEmpty())
        options.files << directory.writeFile("traffic.csv", csv);
    for (const QString& policy : policies)
        options.policies.push_back(Policy::parse(policy.toStdString()));
    return options;
}

} // namespace

WindowFixture::WindowFixture(const QByteArray& csv, const QStringList& policies)
    : window(makeLaunchOptions(directory, csv, policies))
{
    showWindow();
    emit getTimeView().userNavigated();
}

WindowFixture::WindowFixture(const ui::LaunchOptions& options)
    : window(options)
{
    showWindow();
}

void WindowFixture::showWindow()
{
    window.show();
    window.activateWindow();
    waitUntil([this] { return window.isActiveWindow(); });
    waitUntilIdle();
}

void WindowFixture::waitUntilIdle()
{
    waitUntil([this] { return !window.getSimulateView().isBusy(); });
    QCoreApplication::processEvents();
}

void WindowFixture::clickButton(const QString& name)
{
    auto* button = findWidget<QAbstractButton>(name);
    QTest::mouseClick(button, Qt::LeftButton, {}, {8, button->height() / 2});
    waitUntilIdle();
}

void WindowFixture::triggerAction(const QString& action)
{
    window.getCurrentView().findChild<QAction*>(action)->trigger();
    waitUntilIdle();
}

void WindowFixture::typeText(const QString& name, const QString& text)
{
    auto* field = findWidget<QWidget>(name);
    field->setFocus();
    QTest::keySequence(field, QKeySequence::SelectAll);
    QTest::keyClicks(field, text);
    waitUntilIdle();
}

void WindowFixture::dropFile(const QString& path)
{
    QMimeData mimeData;
    mimeData.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enterEvent({5, 5}, Qt::CopyAction, &mimeData, Qt::LeftButton, {});
    QDropEvent dropEvent({5, 5}, Qt::CopyAction, &mimeData, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enterEvent);
    QCoreApplication::sendEvent(&window, &dropEvent);
    waitUntilIdle();
}

void WindowFixture::connectTo(const QString& url)
{
    if (!findWidget<QWidget>("serverAddress")->isVisible())
        clickButton("serverStatus");
    typeText("serverAddress", url);
    clickButton("connect");
    waitUntil([this] { return !findWidget<QAbstractButton>("serverStatus")->text().startsWith("Connecting"); });
}

QString WindowFixture::getLabelText(const QString& label) const
{
    const auto* found = findWidget<QLabel>(label);
    return found->isVisible() ? found->text() : QString();
}

QStringList WindowFixture::getKeyRows() const
{
    const QAbstractItemModel* model = findWidget<QTableView>("keyTable")->model();
    QStringList rows;
    for (int row = 0; row < model->rowCount(); ++row)
        rows << QStringList{model->index(row, 0).data().toString(), model->index(row, 1).data().toString(),
                            model->index(row, 2).data().toString()}
                    .join(' ');
    return rows;
}

QList<ui::LevelChart*> WindowFixture::getCharts() const
{
    return window.getCurrentView().findChildren<ui::LevelChart*>();
}

double WindowFixture::getChartValue(int lane, Micros time, std::size_t line) const
{
    return analysis::Curve(getCharts().at(lane)->getDrawnPoints(line)).getValueAt(time);
}

} // namespace sluice::testing
