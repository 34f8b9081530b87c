#pragma once

#include "core/inspect/layout/key_match.h"
#include "core/inspect/readers/client_status.h"
#include "core/inspect/source/key_read_context.h"

namespace sluice::inspect {

enum class ReadDetail : std::uint8_t { ValuesOnly, WithCalculation };

/// Reads one client's keys and projects their state to `lookup.getTime()`. The result is invalid while `lookup` has
/// pending reads. A client with no keys has its full quota and LayoutFit::None.
ClientStatus readClientStatus(const KeyMatch& keyMatch, const LimiterOverrides& overrides, KeyReadContext& lookup,
                              ReadDetail detail = ReadDetail::ValuesOnly);

} // namespace sluice::inspect
