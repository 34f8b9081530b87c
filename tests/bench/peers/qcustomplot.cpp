#include "tests/bench/bench.h"
#include "tests/bench/peers/peers.h"

#ifdef QCUSTOMPLOT_USE_LIBRARY
#include <QApplication>
#include <qcustomplot.h>
#endif

namespace sluice::bench {

std::optional<double> measureQCustomPlotFrameMillis([[maybe_unused]] std::span<const analysis::Curve::Point> points,
                                                    [[maybe_unused]] std::span<const analysis::TimeRange> views)
{
#ifdef QCUSTOMPLOT_USE_LIBRARY
    QVector<QCPGraphData> data;
    for (const analysis::Curve::Point& point : points)
        data.emplaceBack(static_cast<double>(point.time), point.value);
    QCustomPlot plot;
    plot.addGraph()->data()->set(data, true);
    plot.yAxis->setRange(0, 100);
    plot.resize(1400, 700);
    plot.show();
    QApplication::processEvents();
    const double seconds = measureBestSeconds(1, [&] {
        for (const analysis::TimeRange& view : views) {
            plot.xAxis->setRange(static_cast<double>(view.from), static_cast<double>(view.to));
            plot.replot();
            QApplication::processEvents();
        }
    });
    return seconds * 1e3 / static_cast<double>(views.size());
#else
    return std::nullopt;
#endif
}

} // namespace sluice::bench
