#pragma once

#include "core/base/units.h"
#include "core/limiter/exact_arithmetic.h"

namespace sluice {

/// Divides time since the Unix epoch into `slotCount` slots per `window`. The division need not be exact.
struct SlotGrid {
    Micros window = 1;
    std::int64_t slotCount = 1;

    [[nodiscard]] std::int64_t getSlot(Micros time) const
    {
        return time / window * slotCount + multiplyDivide(time % window, slotCount, window).quotient;
    }

    [[nodiscard]] Micros getSlotStart(std::int64_t slot) const
    {
        return slot / slotCount * window + multiplyDivide(slot % slotCount, window, slotCount).getCeiling();
    }
};

} // namespace sluice
