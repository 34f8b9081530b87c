#pragma once

#include "core/limiter/decision.h"

#include <QColor>
#include <QFont>

#include <array>

namespace sluice::ui {

/// All colours of the window. Widgets call getTheme() when they paint, so a theme change needs only a repaint.
struct Theme {
    QColor window;
    QColor surface;
    QColor border;
    QColor grid;
    QColor text;
    QColor secondaryText;
    QColor accent;
    QColor delayed;
    QColor refused;
    QColor success;
    /// One for each policy.
    std::array<QColor, 8> series;

    [[nodiscard]] QColor getOutcomeColor(Outcome outcome) const;
};

enum class Appearance : std::uint8_t { System, Light, Dark };

const Theme& getTheme();
void applyAppearance(Appearance appearance);

QColor applyAlpha(QColor color, int alpha);
/// The application's font, scaled.
QFont getScaledFont(double scale, QFont::Weight weight = QFont::Normal);

} // namespace sluice::ui
