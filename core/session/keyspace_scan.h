#pragma once

#include "core/concurrency/progress.h"
#include "core/inspect/scan/keyspace_scanner.h"

namespace sluice::session {

/// Blocks until the scan is stable, then refreshes its readings for `watchDuration`. Returns the error of a failed
/// refresh, or an empty string; the scanner's result has the error of a failed scan. `progress` cannot cancel it.
QString runScan(inspect::KeyspaceScanner& scanner, inspect::KeyClassifier& classifier, Micros watchDuration,
                const concurrency::ProgressCallback& progress);

} // namespace sluice::session
