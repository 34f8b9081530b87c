#pragma once

#include <QColor>
#include <QImage>
#include <QPointF>

namespace sluice::ui {

struct DenseColors {
    QColor background;
    /// Fills the area between the line and zero.
    QColor tint;
    /// Fills the pixels that the line covers.
    QColor band;
};

/// Paints a line that oscillates within most pixel columns, row by row, in time that depends only on the image size.
/// `line` and `zeroY` are in image pixels.
void paintDensePlot(QImage& image, const QList<QPointF>& line, double zeroY, const DenseColors& colors);

} // namespace sluice::ui
