#pragma once

class QWidget;

namespace sluice::session {
class TuningSession;
} // namespace sluice::session

namespace sluice::ui {

/// Opens a dialog that edits the abusers and the exempt clients as text. It returns at once.
void showClientListsDialog(session::TuningSession& tuning, QWidget* parent);

} // namespace sluice::ui
