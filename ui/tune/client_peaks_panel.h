#pragma once

#include "core/session/tuning_session.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QPushButton;

namespace sluice::ui {

class KeyTable;
class ThresholdChart;

/// Shows each client's peak request count in a sliding window, and marks clients as abusers or exempt.
class ClientPeaksPanel : public QFrame {
    Q_OBJECT
public:
    explicit ClientPeaksPanel(session::TuningSession& tuning);

    [[nodiscard]] KeyTable& getKeyTable() const { return *m_keyTable; }
    [[nodiscard]] ThresholdChart& getChart() const { return *m_chart; }

private:
    void showInputs();
    void updateClassButtons();

    session::TuningSession& m_tuning;
    QComboBox* m_window;
    ThresholdChart* m_chart;
    QLabel* m_percentiles;
    KeyTable* m_keyTable;
    QPushButton* m_abuserButton;
    QPushButton* m_exemptButton;
    QPushButton* m_editLists;
    QLabel* m_unmatched;
    std::optional<KeyId> m_selectedKey;
    /// The client set that m_selectedKey indexes.
    std::shared_ptr<const tune::ClientTraces> m_clients;
};

} // namespace sluice::ui
