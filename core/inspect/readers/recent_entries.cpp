#include "core/inspect/readers/recent_entries.h"

#include <algorithm>
#include <cmath>

namespace sluice::inspect {
namespace {

constexpr std::int64_t maxRangeLength = 64;
constexpr std::int64_t probesPerRound = 24;

/// One round of the search for the window's start, which lies between two list indexes.
ReadRequest makeProbeRequest(const StoredKey& list, std::int64_t firstIndex, std::int64_t secondIndex)
{
    const std::int64_t low = std::min(firstIndex, secondIndex);
    const std::int64_t gap = std::abs(firstIndex - secondIndex);
    ReadRequest request{list.name, list.type};
    if (gap <= 2 * maxRangeLength)
        request.indexRanges = {{low, low + gap}};
    for (std::int64_t probe = 1; gap > 2 * maxRangeLength && probe < probesPerRound; ++probe)
        request.indexRanges.emplace_back(low + gap * probe / probesPerRound, low + gap * probe / probesPerRound);
    return request;
}

} // namespace

std::optional<double> parseEntryTimestamp(const StoredKey& log, const StoredKey::Item& item)
{
    return parseFiniteNumber(log.type == KeyType::SortedSet
                                 ? std::string_view(item.value)
                                 : std::string_view(item.text).substr(0, item.text.find_first_of(" :-_|")));
}

std::optional<std::vector<RecentEntry>> readRecentEntries(KeyReadContext& lookup, const StoredKey& log, double unit,
                                                          Micros since, std::int64_t offsetFromNewest)
{
    const bool isPartial = std::ssize(log.items) < log.length;
    if (isPartial && log.type == KeyType::SortedSet && !log.isCountedByScore) {
        lookup.requestRead({log.name, log.type, {}, (static_cast<double>(since) - 0.5) / unit, offsetFromNewest});
        return std::nullopt;
    }
    if (isPartial && log.type == KeyType::List && (log.items.empty() || log.items.back().index < std::ssize(log.items))
        && std::ssize(log.items) <= maxRangeLength) {
        lookup.requestRead({log.name,
                            log.type,
                            {{std::max<std::int64_t>(0, log.length - maxRangeLength), log.length + maxRangeLength}}});
        return std::nullopt;
    }

    std::vector<RecentEntry> entries;
    for (const StoredKey::Item& item : log.items)
        entries.push_back({&item,
                           std::llround(std::clamp(parseEntryTimestamp(log, item).value_or(0) * unit, 0.0,
                                                   static_cast<double>(maxSupportedTime)))});
    if (!entries.empty() && entries.front().time > entries.back().time)
        std::ranges::reverse(entries);
    const auto getIndex = [](const RecentEntry& entry) { return entry.item->index; };
    for (std::size_t i = 1; i < entries.size(); ++i)
        entries[i].representedCount = std::abs(getIndex(entries[i]) - getIndex(entries[i - 1]));

    const auto oldest =
        std::ranges::find_if(entries, [since](const RecentEntry& entry) { return entry.time >= since; });
    if (oldest != entries.end() && log.type == KeyType::List && isPartial) {
        if (oldest->representedCount > 1) {
            lookup.requestRead(makeProbeRequest(log, getIndex(*(oldest - 1)), getIndex(*oldest)));
            return std::nullopt;
        }
        const std::int64_t newest = getIndex(entries.back());
        const std::int64_t requiredIndex = newest + (getIndex(*oldest) < newest ? -offsetFromNewest : offsetFromNewest);
        if (std::abs(newest - getIndex(*oldest)) > offsetFromNewest
            && std::ranges::count(entries, requiredIndex, getIndex) == 0)
            lookup.requestRead({log.name, log.type, {{requiredIndex, requiredIndex}}});
    }
    // Applications on several hosts write timestamps slightly out of order.
    std::erase_if(entries, [since](const RecentEntry& entry) { return entry.time < since; });
    std::ranges::stable_sort(entries, {}, &RecentEntry::time);
    return entries;
}

} // namespace sluice::inspect
