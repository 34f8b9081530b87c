#pragma once

#include <QAction>
#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QTableView>
#include <QToolButton>

// Widget factories and text conversions that all panels use.
namespace sluice::ui {

enum class LabelStyle : std::uint8_t { Plain, Secondary, Strong, Error };

/// Creates a label that never interprets its text as HTML.
QLabel* makeLabel(const QString& text = {}, LabelStyle style = LabelStyle::Plain);
/// Like makeLabel(), but selectable and wrapped.
QLabel* makeParagraph(const QString& objectName, LabelStyle style = LabelStyle::Plain);
/// Sets the text of `target`, and hides it if `text` is empty.
void setTextOrHide(QLabel* target, const QString& text);

QPushButton* makePushButton(const QString& text, const QString& objectName);
QToolButton* makeToolButton(QAction* action);
QAction* makeAction(QObject* owner, const QString& text, const QString& objectName, const QKeySequence& shortcut = {},
                    const QIcon& icon = {});
/// Styles `frame` as a card, and gives it a layout.
QVBoxLayout* makeCardLayout(QFrame* frame, int margin = 10);
/// Wraps `content` in an area that scrolls only vertically.
QScrollArea* makeScrollArea(QWidget* content);
/// Styles `table` as a read-only list with single-row selection.
void applyListStyle(QTableView* table);

template <class Widget> Widget* assignNames(Widget* widget, const QString& objectName, const QString& accessibleName)
{
    widget->setObjectName(objectName);
    widget->setAccessibleName(accessibleName);
    return widget;
}

/// Converts untrusted bytes to text, escaping unprintable ones and truncating after 500 bytes.
QString toDisplayText(std::string_view bytes);
/// Escapes untrusted text for a tooltip, which Qt could otherwise interpret as HTML.
QString toToolTip(const QString& text);
QString toCountText(std::int64_t count);
/// "1 key" or "1,200 keys".
QString toKeyCountText(std::int64_t count);
/// "1.2M", for axes and pictures.
QString toCompactText(double value);
/// Returns 0% or 100% only if the value is exactly that.
QString toPercentText(std::int64_t part, std::int64_t total);

} // namespace sluice::ui
