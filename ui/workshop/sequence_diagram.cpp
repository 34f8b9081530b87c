#include "ui/workshop/sequence_diagram.h"

#include "ui/common/icons.h"
#include "ui/common/theme.h"

#include <QPainter>

namespace sluice::ui {
namespace {

using workshop::AttemptOutcome;

QString formatAttemptOutcome(AttemptOutcome outcome)
{
    const std::array names{QObject::tr("✓ allowed"), QObject::tr("✗ rejected"), QObject::tr("↺ aborted"),
                           QObject::tr("! failed"), QObject::tr("† crashed")};
    return names.at(static_cast<std::size_t>(outcome));
}

void drawTag(QPainter& painter, QPointF centre, const QString& text, const QColor& color)
{
    QRectF box(0, 0, painter.fontMetrics().horizontalAdvance(text) + 12, painter.fontMetrics().height() + 2);
    box.moveCenter(centre);
    painter.setPen(QPen(color, 1.5));
    painter.setBrush(getTheme().surface);
    painter.drawRoundedRect(box, 5, 5);
    painter.setPen(getTheme().text);
    painter.drawText(box, Qt::AlignCenter, text);
}

} // namespace

void SequenceDiagram::setRace(workshop::RaceResult race, std::size_t visibleStepCount)
{
    m_race = std::move(race);
    m_visibleStepCount = std::min(visibleStepCount, m_race.steps.size());
    setMinimumHeight(static_cast<int>(m_race.steps.size() + 2) * (fontMetrics().height() + 6));
    QStringList lines;
    for (std::size_t index = 0; index < m_visibleStepCount; ++index) {
        const workshop::RaceStep& step = m_race.steps[index];
        if (step.wait == 0)
            lines << QStringList{getPolicyLetter(static_cast<std::size_t>(step.client)), step.command, step.reply,
                                 step.outcome ? formatAttemptOutcome(*step.outcome) : QString()}
                         .join(' ');
    }
    setAccessibleDescription(lines.join('\n'));
    update();
}

double SequenceDiagram::getRowHeight() const
{
    return std::min(height() / static_cast<double>(m_race.steps.size() + 2), fontMetrics().height() * 3.0);
}

double SequenceDiagram::getRowY(std::size_t step) const
{
    return (static_cast<double>(step) + 2.2) * getRowHeight();
}

int SequenceDiagram::getLastStepY() const
{
    return static_cast<int>(getRowY(m_visibleStepCount) - getRowHeight());
}

double SequenceDiagram::getClientX(int client) const
{
    return (client + 0.5) * width() * std::min(0.14, 0.44 / m_race.clientCount);
}

double SequenceDiagram::getServerX() const
{
    // The replies get the width that the commands do not need.
    const auto getColumnWidth = [this](QString workshop::RaceStep::* text) {
        int maxWidth = 0;
        for (const workshop::RaceStep& step : m_race.steps)
            maxWidth = std::max(maxWidth, fontMetrics().horizontalAdvance(step.*text));
        return maxWidth + 2.5 * fontMetrics().height();
    };
    const double commandsRight = getClientX(m_race.clientCount - 1) + getColumnWidth(&workshop::RaceStep::command);
    return std::min(width() * 0.76,
                    std::max({width() * 0.45, commandsRight, width() - getColumnWidth(&workshop::RaceStep::reply)}));
}

void SequenceDiagram::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto drawLifeline = [&](double x, const QString& name, const QColor& color) {
        const double top = fontMetrics().height() * 0.7;
        painter.setPen(QPen(getTheme().border, 1.5, Qt::DashLine));
        painter.drawLine(QLineF(x, top, x, getRowY(m_race.steps.size()) - getRowHeight() / 2));
        drawTag(painter, {x, top}, name, color);
    };
    for (int client = 0; client < m_race.clientCount; ++client) {
        const auto index = static_cast<std::size_t>(client);
        const QString name = QObject::tr("Client %1").arg(getPolicyLetter(index));
        const bool nameFits = fontMetrics().horizontalAdvance(name) + 14 < getClientX(1) - getClientX(0);
        drawLifeline(getClientX(client), nameFits ? name : getPolicyLetter(index), getTheme().series.at(index));
    }
    const double serverX = getServerX();
    drawLifeline(serverX, "Redis", getTheme().text);
    for (std::size_t index = 0; index < m_visibleStepCount; ++index)
        paintStep(painter, index, serverX);
}

void SequenceDiagram::paintStep(QPainter& painter, std::size_t index, double serverX) const
{
    const workshop::RaceStep& step = m_race.steps[index];
    const double y = getRowY(index);
    const double lineHeight = fontMetrics().height();
    if (index + 1 == m_visibleStepCount)
        painter.fillRect(QRectF(0, y - lineHeight - 1, width(), lineHeight * 1.6 + 2),
                         applyAlpha(getTheme().accent, 22));
    if (step.wait > 0) {
        painter.setPen(QPen(getTheme().secondaryText, 1, Qt::DotLine));
        painter.drawLine(QLineF(0, y - lineHeight / 4, width(), y - lineHeight / 4));
        drawTag(painter, {width() / 2.0, y - lineHeight / 4},
                QObject::tr("%1 later").arg(QString::fromStdString(formatDisplayDuration(step.wait))),
                getTheme().secondaryText);
        return;
    }
    const double clientX = getClientX(step.client);
    if (!step.command.isEmpty()) {
        const QColor color = getTheme().series.at(static_cast<std::size_t>(step.client));
        painter.setPen(QPen(color, 1.8));
        painter.setBrush(color);
        painter.drawLine(QLineF(clientX, y, serverX - 2, y));
        painter.drawEllipse(QPointF(clientX, y), 3, 3);
        painter.drawPolygon(QPolygonF({{serverX - 2, y}, {serverX - 10, y - 3.5}, {serverX - 10, y + 3.5}}));
        const auto drawElidedText = [&](const QRectF& box, const QString& text, Qt::Alignment alignment) {
            painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter),
                             fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(box.width())));
        };
        painter.setPen(getTheme().text);
        const double textLeft = getClientX(m_race.clientCount - 1) + 8;
        drawElidedText({textLeft, y - lineHeight - 1, serverX - 14 - textLeft, lineHeight}, step.command,
                       Qt::AlignRight);
        drawElidedText({serverX + 8, y - lineHeight * 0.7, width() - serverX - 8, lineHeight}, "↩ " + step.reply,
                       Qt::AlignLeft);
    }
    if (step.outcome)
        drawTag(painter, {clientX, y - lineHeight / 6}, formatAttemptOutcome(*step.outcome),
                step.outcome == AttemptOutcome::Allowed ? getTheme().success : getTheme().refused);
}

} // namespace sluice::ui
