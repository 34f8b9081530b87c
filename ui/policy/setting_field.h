#pragma once

#include "core/notation/clause.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSlider;

namespace sluice::ui {

/// The editor of one setting: a check box, a combo box, or a text field with a slider if the value is numeric.
class SettingField : public QWidget {
    Q_OBJECT
public:
    explicit SettingField(const Setting& setting, QWidget* parent = nullptr);

    /// Keeps typed text that already parses to `value`, so that typing is not interrupted.
    void setValue(const SettingValue& value);

signals:
    void edited(const QString& text);

private:
    void handleSliderMove(int step);

    const Setting& m_setting;
    SettingValue m_value;
    QCheckBox* m_checkBox = nullptr;
    QComboBox* m_choices = nullptr;
    QLineEdit* m_text = nullptr;
    QSlider* m_slider = nullptr;
    /// The rounded value of each slider position.
    std::vector<std::int64_t> m_sliderValues;
};

} // namespace sluice::ui
