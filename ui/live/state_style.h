#pragma once

#include "core/inspect/readers/client_status.h"
#include "ui/common/theme.h"

namespace sluice::ui {

inline QColor getStateColor(inspect::LimitState state)
{
    return state == inspect::LimitState::Blocked    ? getTheme().refused
        : state == inspect::LimitState::NearLimit   ? getTheme().delayed
        : state == inspect::LimitState::WithinLimit ? getTheme().success
                                                    : getTheme().secondaryText;
}

} // namespace sluice::ui
