#include "ui/common/paragraph_label.h"

#include <QTextDocument>
#include <QTextOption>

namespace sluice::ui {

ParagraphLabel::ParagraphLabel()
{
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setFocusPolicy(Qt::NoFocus);
}

/// QLabel has no wrap mode property. A selectable label creates a child QTextDocument on demand, and resets its mode to
/// WordWrap before each layout, which emits contentsChanged.
void ParagraphLabel::enableWordBreaking() const
{
    if (m_document != nullptr)
        return;
    m_document = findChild<QTextDocument*>();
    if (m_document == nullptr)
        return;
    const auto setWrapMode = [document = m_document.data()] {
        if (QTextOption option = document->defaultTextOption(); option.wrapMode() == QTextOption::WordWrap) {
            option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
            document->setDefaultTextOption(option);
        }
    };
    connect(m_document, &QTextDocument::contentsChanged, m_document, setWrapMode);
    setWrapMode();
}

int ParagraphLabel::heightForWidth(int width) const
{
    ensurePolished();
    enableWordBreaking();
    return QLabel::heightForWidth(width);
}

/// Narrow, so that the text never widens a panel or the window.
QSize ParagraphLabel::sizeHint() const
{
    const int hintWidth = fontMetrics().horizontalAdvance(text().left(16)) + 2 * margin() + 1;
    return {hintWidth, heightForWidth(hintWidth)};
}

QSize ParagraphLabel::minimumSizeHint() const
{
    return {1, heightForWidth(QWIDGETSIZE_MAX)};
}

void ParagraphLabel::paintEvent(QPaintEvent* event)
{
    enableWordBreaking();
    QLabel::paintEvent(event);
}

} // namespace sluice::ui
