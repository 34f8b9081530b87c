#pragma once

#include "ui/workshop/workshop_controller.h"

#include <QWidget>

class QComboBox;
class QVBoxLayout;

namespace sluice::ui {

/// Edits one part of the scene at a time. In a challenge, only the part that may be changed is listed.
class SceneEditor : public QWidget {
    Q_OBJECT
public:
    explicit SceneEditor(WorkshopController& controller, QWidget* parent = nullptr);

private:
    void populatePartList();
    void showPartEditor();
    QWidget* makeLineEditor(const Grammar& grammar, std::string workshop::Scene::* line);
    QWidget* makePolicyEditor(std::size_t index);
    QWidget* makeOrderEditor();

    WorkshopController& m_controller;
    QComboBox* m_parts;
    QVBoxLayout* m_layout;
    std::vector<std::function<QWidget*()>> m_editorFactories;
    QWidget* m_editor = nullptr;
};

} // namespace sluice::ui
