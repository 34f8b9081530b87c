#pragma once

#include "core/limiter/decision.h"

#include <QIcon>

class QPainter;

namespace sluice::ui {

enum class Glyph : std::uint8_t { Play, Pause, Rewind, End, StepBack, StepForward, Add, Remove };

/// The icon is scalable and uses the theme's text colour.
QIcon makeIcon(Glyph glyph);
/// A dot icon. `color` is called on each paint.
QIcon makeDotIcon(std::function<QColor()> color);
/// The policy's letter on a background of its series colour.
QIcon makePolicyIcon(std::size_t index);
QString getPolicyLetter(std::size_t index);

/// The opacity of the mark of a request that another rule refused.
constexpr double otherRuleMarkOpacity = 0.45;
/// Draws the mark of `outcome`. Outcomes differ in shape as well as in colour.
void drawMark(QPainter& painter, QPointF centre, Outcome outcome, double radius);

/// The colour of a server profile's tag, in both themes. Invalid if `colour` is empty.
QColor tagColor(const QString& colour);
QIcon tagIcon(const QString& colour);

} // namespace sluice::ui
