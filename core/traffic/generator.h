#pragma once

#include "core/notation/clause.h"
#include "core/traffic/import.h"

namespace sluice::traffic {

/// The generator notation: `steady rate=5/s and bursts size=30 every=10s key=bot`.
const Grammar& getTrafficGrammar();

/// Assumes that each clause runs at its highest rate. Throws InputError.
double estimateRequestCount(std::string_view line);

/// Deterministic for a given `line`. Times start at 2026-01-01 12:00 UTC. Throws InputError.
Traffic generateTraffic(std::string_view line, const concurrency::ProgressCallback& progress = {});

} // namespace sluice::traffic
