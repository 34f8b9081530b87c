#pragma once

#include "core/limiter/policy.h"
#include "core/traffic/import_options.h"
#include "core/traffic/trace.h"
#include "core/tune/tuning_targets.h"

class QWidget;

namespace sluice::ui {

/// Opens a dialog that exports `policy` and counts the decisions that would differ on `trace`, which may be empty.
/// `options` are the trace's import options, and `targets` lists the exempt clients. Does not block.
void openExportDialog(const Policy& policy, const traffic::Trace& trace, const traffic::ImportOptions& options,
                      const tune::TargetStrings& targets, QWidget* parent);

} // namespace sluice::ui
