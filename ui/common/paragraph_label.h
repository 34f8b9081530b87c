#pragma once

#include <QLabel>
#include <QPointer>

class QTextDocument;

namespace sluice::ui {

/// A selectable plain-text label that wraps between words, and inside a word that is wider than the label.
class ParagraphLabel : public QLabel {
public:
    ParagraphLabel();

    [[nodiscard]] int heightForWidth(int width) const override;
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void enableWordBreaking() const;

    mutable QPointer<QTextDocument> m_document;
};

} // namespace sluice::ui
