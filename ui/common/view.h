#pragma once

#include <QWidget>

namespace sluice::ui {

/// Base class of the main window's tabs.
class View : public QWidget {
public:
    /// The view's menu actions. A null entry is a separator.
    [[nodiscard]] virtual QList<QAction*> getActions() const = 0;
    virtual void focusKeySearch() = 0;
    /// Performs one step of screenshot preparation. It is called repeatedly until it returns true.
    virtual bool prepareScreenshot() = 0;

protected:
    /// Puts `panels` in a splitter, where the second one stretches, above a card that holds `footer`.
    void layOutPanels(const QWidgetList& panels, const QList<int>& widths, const QWidgetList& footer);
    /// Call it in the subclass destructor: child widgets refer to members, so they must be destroyed first.
    void deleteChildWidgets();
};

} // namespace sluice::ui
