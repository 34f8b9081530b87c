#include "ui/common/widgets.h"

#include "core/base/number_format.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "ui/common/paragraph_label.h"

#include <QHeaderView>

#include <cmath>

namespace sluice::ui {
namespace {

void applyLabelStyle(QLabel* label, LabelStyle style)
{
    label->setProperty("labelStyle", QStringList{"plain", "secondary", "strong", "error"}.at(static_cast<int>(style)));
}

} // namespace

QLabel* makeLabel(const QString& text, LabelStyle style)
{
    auto* widget = new QLabel;
    widget->setTextFormat(Qt::PlainText);
    widget->setText(text);
    applyLabelStyle(widget, style);
    return widget;
}

QLabel* makeParagraph(const QString& objectName, LabelStyle style)
{
    auto* widget = new ParagraphLabel;
    widget->setObjectName(objectName);
    applyLabelStyle(widget, style);
    if (style == LabelStyle::Error)
        widget->hide();
    widget->setMargin(style == LabelStyle::Error ? 4 : 0);
    return widget;
}

void setTextOrHide(QLabel* target, const QString& text)
{
    target->setText(text);
    target->setHidden(text.isEmpty());
}

QPushButton* makePushButton(const QString& text, const QString& objectName)
{
    auto* button = new QPushButton(text);
    button->setObjectName(objectName);
    // A click does not take the focus, so that the space bar still toggles playback.
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QToolButton* makeToolButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName() + "Button");
    return button;
}

QAction* makeAction(QObject* owner, const QString& text, const QString& objectName, const QKeySequence& shortcut,
                    const QIcon& icon)
{
    auto* action = new QAction(icon, text, owner);
    action->setObjectName(objectName);
    action->setShortcut(shortcut);
    if (!shortcut.isEmpty())
        action->setToolTip(QObject::tr("%1 (%2)").arg(action->iconText(), shortcut.toString(QKeySequence::NativeText)));
    return action;
}

QVBoxLayout* makeCardLayout(QFrame* frame, int margin)
{
    frame->setProperty("card", true);
    auto* layout = new QVBoxLayout(frame);
    layout->setContentsMargins(margin, margin, margin, margin);
    layout->setSpacing(6);
    return layout;
}

QScrollArea* makeScrollArea(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

void applyListStyle(QTableView* table)
{
    table->setSelectionBehavior(QTableView::SelectRows);
    table->setSelectionMode(QTableView::SingleSelection);
    table->setEditTriggers(QTableView::NoEditTriggers);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 6);
    table->horizontalHeader()->setHighlightSections(false);
}

QString toDisplayText(std::string_view bytes)
{
    constexpr std::size_t maxBytes = 500;
    return QString::fromStdString(sanitizeText(bytes, maxBytes));
}

QString toToolTip(const QString& text)
{
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString toCountText(std::int64_t count)
{
    return QString::fromStdString(formatCount(count));
}

QString toKeyCountText(std::int64_t count)
{
    return count == 1 ? QObject::tr("1 key") : QObject::tr("%1 keys").arg(toCountText(count));
}

QString toCompactText(double value)
{
    return QString::fromStdString(formatCompactNumber(value));
}

QString toPercentText(std::int64_t part, std::int64_t total)
{
    return total == 0 ? "–"
                      : QString::fromStdString(formatPercentage(static_cast<double>(part), static_cast<double>(total)));
}

} // namespace sluice::ui
