#pragma once

#include "core/workshop/race.h"

#include <QWidget>

namespace sluice::ui {

/// Draws the visible steps of a race, with a lifeline for each client and one for Redis. Time runs downwards.
class SequenceDiagram : public QWidget {
public:
    void setRace(workshop::RaceResult race, std::size_t visibleStepCount);
    /// The y coordinate of the last visible step, for scrolling.
    [[nodiscard]] int getLastStepY() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] double getRowHeight() const;
    [[nodiscard]] double getRowY(std::size_t step) const;
    [[nodiscard]] double getClientX(int client) const;
    [[nodiscard]] double getServerX() const;
    void paintStep(QPainter& painter, std::size_t index, double serverX) const;

    workshop::RaceResult m_race;
    std::size_t m_visibleStepCount = 0;
};

} // namespace sluice::ui
