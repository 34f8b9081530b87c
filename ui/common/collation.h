#pragma once

#include <QCollator>

namespace sluice::ui {

/// Orders text for the window's language, with digit runs compared as numbers: user2 precedes user10.
/// A QCollator must not be shared between threads.
inline QCollator makeCollator()
{
    QCollator collator{QLocale()};
    collator.setNumericMode(true);
    return collator;
}

} // namespace sluice::ui
