#include "ui/common/view.h"

#include "ui/common/widgets.h"

#include <QSettings>
#include <QSplitter>

namespace sluice::ui {

void View::layOutPanels(const QWidgetList& panels, const QList<int>& widths, const QWidgetList& footer)
{
    auto* splitter = new QSplitter;
    for (QWidget* panel : panels)
        splitter->addWidget(panel);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(6);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes(widths);
    const QString setting = QString("panels/") + QString(metaObject()->className()).section(':', -1);
    splitter->restoreState(QSettings().value(setting).toByteArray());
    connect(splitter, &QSplitter::splitterMoved, this, [=] { QSettings().setValue(setting, splitter->saveState()); });

    auto* card = new QFrame;
    QVBoxLayout* rows = makeCardLayout(card, 7);
    for (QWidget* row : footer)
        rows->addWidget(row);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addWidget(splitter, 1);
    layout->addWidget(card);
}

void View::deleteChildWidgets()
{
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

} // namespace sluice::ui
