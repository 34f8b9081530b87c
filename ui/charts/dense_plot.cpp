#include "ui/charts/dense_plot.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sluice::ui {
namespace {

QRgb blendOver(const QColor& top, const QColor& bottom)
{
    const auto mix = [alpha = top.alpha()](int a, int b) { return (a * alpha + b * (255 - alpha)) / 255; };
    return qRgb(mix(top.red(), bottom.red()), mix(top.green(), bottom.green()), mix(top.blue(), bottom.blue()));
}

} // namespace

void paintDensePlot(QImage& image, const QList<QPointF>& line, double zeroY, const DenseColors& colors)
{
    // The range of rows that the line covers in each column. It is empty for a column outside the line.
    const int width = image.width();
    std::vector<int> tops(static_cast<std::size_t>(width), image.height());
    std::vector<int> bottoms(tops.size(), -1);
    for (qsizetype i = 1; i < line.size(); ++i) {
        const QPointF from = line[i - 1];
        const QPointF to = line[i];
        const auto interpolateRow = [&](double x, double verticalY) {
            return static_cast<int>(
                to.x() > from.x()
                    ? std::lerp(from.y(), to.y(), std::clamp((x - from.x()) / (to.x() - from.x()), 0.0, 1.0))
                    : verticalY);
        };
        for (int x = std::max(static_cast<int>(from.x()), 0); x <= std::min(static_cast<int>(to.x()), width - 1); ++x) {
            const auto column = static_cast<std::size_t>(x);
            const auto [top, bottom] = std::minmax({interpolateRow(x, from.y()), interpolateRow(x + 1, to.y())});
            tops[column] = std::min(tops[column], top);
            bottoms[column] = std::max(bottoms[column], bottom);
        }
    }

    const QRgb background = colors.background.rgb();
    const QRgb tint = blendOver(colors.tint, colors.background);
    const QRgb band = blendOver(colors.band, colors.background);
    for (int y = 0; y < image.height(); ++y) {
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
        const QRgb aboveLine = y > zeroY ? tint : background;
        const QRgb belowLine = y > zeroY ? background : tint;
        for (std::size_t x = 0; x < tops.size(); ++x) {
            const int top = tops[x];
            const int bottom = bottoms[x];
            pixels[x] = bottom < 0 ? background : y < top ? aboveLine : y > bottom ? belowLine : band;
        }
    }
}

} // namespace sluice::ui
