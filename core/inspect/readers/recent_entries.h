#pragma once

#include "core/inspect/source/key_read_context.h"

namespace sluice::inspect {

/// A log entry that is still inside the window.
struct RecentEntry {
    const StoredKey::Item* item = nullptr;
    Micros time = 0;
    /// 1, plus the number of unread entries between this entry and the previous one.
    std::int64_t representedCount = 1;
};

/// The timestamp of a list or sorted set entry, in the log's own unit.
std::optional<double> parseEntryTimestamp(const StoredKey& log, const StoredKey::Item& item);

/// The log's entries from `since` on, oldest first. Only a bounded sample is read, which includes the oldest, the
/// newest, and the entry `offsetFromNewest` before the newest. Returns nullopt while reads are pending. `unit` is
/// microseconds per timestamp unit.
std::optional<std::vector<RecentEntry>> readRecentEntries(KeyReadContext& lookup, const StoredKey& log, double unit,
                                                          Micros since, std::int64_t offsetFromNewest);

} // namespace sluice::inspect
