#pragma once

#include "ui/charts/player.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;

namespace sluice::ui {

/// Playback, speed and zoom controls, as buttons and as menu actions.
class TransportBar : public QWidget {
    Q_OBJECT
public:
    /// If `hasRequests` is false, the controls that need a trace are omitted.
    TransportBar(TimeView& view, Player& player, bool hasRequests, QWidget* parent = nullptr);

    [[nodiscard]] const QList<QAction*>& getActions() const { return m_actions; }
    /// The layout to which a view appends its own controls, after the clock.
    [[nodiscard]] QHBoxLayout* getRowLayout() const { return m_row; }
    /// Selects the lowest listed speed that is at least `speed`.
    void setSpeed(double speed);

private:
    QComboBox* m_speeds = nullptr;
    QHBoxLayout* m_row;
    QList<QAction*> m_actions;
};

} // namespace sluice::ui
