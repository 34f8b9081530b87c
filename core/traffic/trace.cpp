#include "core/traffic/trace.h"

#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace sluice::traffic {
namespace {

const KeyColumn* findKeyColumn(const Trace& trace, std::string_view fields)
{
    const auto found = std::ranges::find_if(trace.keys, [&](const KeyColumn& column) {
        return fields.empty() || std::ranges::contains(column.aliases, fields);
    });
    return found == trace.keys.end() ? nullptr : &*found;
}

template <class T> void reorder(std::vector<T>& values, const std::vector<EventIndex>& order)
{
    if (values.empty())
        return;
    std::vector<T> sorted(values.size());
    std::ranges::transform(order, sorted.begin(), [&](EventIndex event) { return values[event]; });
    values = std::move(sorted);
}

template <class T> Column<T> copyWithValue(const Column<T>& column, std::ptrdiff_t index, T value)
{
    std::vector<T> values;
    values.reserve(column.size() + 1);
    values.assign(column.begin(), column.end());
    values.insert(values.begin() + index, value);
    return Column(std::move(values));
}

} // namespace

bool Trace::hasKeyColumn(std::string_view fields) const
{
    return fields == globalKey || findKeyColumn(*this, fields) != nullptr;
}

KeyColumn Trace::getKeyColumn(std::string_view fields) const
{
    if (const KeyColumn* column = findKeyColumn(*this, fields))
        return *column;
    if (fields != globalKey)
        throw InputError(formatMessage("A policy is keyed by %1, but this traffic has only key=client and key=global.",
                                       quoteText(fields)));
    auto names = std::make_shared<KeyNames>();
    names->add(globalKey);
    return {{std::string(globalKey)}, Column(std::vector<KeyId>(size())), names};
}

Trace Trace::slice(std::size_t start, std::size_t count) const
{
    Trace result = *this;
    result.times = times.slice(start, count);
    result.costs = costs.slice(start, count);
    for (KeyColumn& column : result.keys)
        column.ids = column.ids.slice(start, count);
    return result;
}

Trace Trace::gather(std::span<const EventIndex> events) const
{
    Trace result{times.gather(events), costs.gather(events), keys, retry, nodes};
    for (KeyColumn& column : result.keys)
        column.ids = column.ids.gather(events);
    return result;
}

std::vector<EventIndex> sortIndexesByTime(std::span<const Micros> times)
{
    // Most logs are nearly sorted, so sort only the out-of-order events and merge them in.
    std::vector<EventIndex> order;
    order.reserve(times.size());
    std::vector<std::pair<Micros, EventIndex>> outOfOrder;
    for (EventIndex event = 0; event < times.size(); ++event) {
        if (order.empty() || times[event] >= times[order.back()])
            order.push_back(event);
        else
            outOfOrder.emplace_back(times[event], event);
    }
    boost::sort::pdqsort_branchless(outOfOrder.begin(), outOfOrder.end(), [](const auto& a, const auto& b) {
        return (a.first < b.first) | ((a.first == b.first) & (a.second < b.second));
    });
    std::size_t inOrderCount = order.size();
    order.resize(times.size());
    for (; !outOfOrder.empty(); outOfOrder.pop_back()) {
        for (; inOrderCount > 0 && times[order[inOrderCount - 1]] > outOfOrder.back().first; --inOrderCount)
            order[inOrderCount + outOfOrder.size() - 1] = order[inOrderCount - 1];
        order[inOrderCount + outOfOrder.size() - 1] = outOfOrder.back().second;
    }
    return order;
}

Trace TraceBuilder::build() &&
{
    if (std::ranges::all_of(costs, [](Cost cost) { return cost == 1; }))
        costs = std::vector<Cost>();
    if (!std::ranges::is_sorted(times)) {
        const std::vector<EventIndex> order = sortIndexesByTime(times);
        reorder(times, order);
        reorder(costs, order);
        for (Keys& column : keys)
            reorder(column.ids, order);
    }
    Trace trace{Column(std::move(times)), Column(std::move(costs)), {}};
    for (Keys& column : keys) {
        if (!secrets::areSecretsShown())
            column.names.maskCredentials(column.credentialFields);
        trace.keys.push_back({std::move(column.aliases), Column(std::move(column.ids)),
                              std::make_shared<KeyNames>(std::move(column.names))});
    }
    return trace;
}

std::vector<EventIndex> findKeyEvents(const Trace& trace, KeyId key)
{
    const std::span<const KeyId> ids = trace.getPrimaryKeyColumn().ids;
    // One extra element lets the loop store every index and keep only the matches, without a branch.
    std::vector<EventIndex> events(static_cast<std::size_t>(std::ranges::count(ids, key)) + 1);
    std::size_t matchCount = 0;
    for (EventIndex event = 0; event < ids.size(); ++event) {
        events[matchCount] = event;
        matchCount += ids[event] == key ? 1 : 0;
    }
    events.pop_back();
    return events;
}

Trace interpolateTimestamps(const Trace& trace, Micros resolution)
{
    const std::span<const KeyId> ids = trace.getPrimaryKeyColumn().ids;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> countsByKey(trace.getPrimaryKeyColumn().names->size());
    std::vector<Micros> times(trace.size());
    std::vector<EventIndex> order(trace.size());
    // An offset and an event index packed into one integer, which sorts quickly and keeps ties in order.
    std::vector<std::uint64_t> packedEvents;
    for (std::size_t first = 0, last = 0; first < trace.size(); first = last) {
        for (; last < trace.size() && trace.times[last] == trace.times[first]; ++last)
            ++countsByKey[ids[last]].second;
        packedEvents.clear();
        std::size_t next = first;
        const auto appendEvent = [&](Micros offset, std::size_t event) {
            times[next] = std::min(maxSupportedTime, trace.times[first] + offset);
            order[next++] = static_cast<EventIndex>(event);
        };
        for (std::size_t event = first; event < last; ++event) {
            auto& [emitted, total] = countsByKey[ids[event]];
            const Micros offset = emitted == 0 ? 0 : resolution * emitted / total;
            if (offset == 0)
                appendEvent(0, event);
            else
                packedEvents.push_back(static_cast<std::uint64_t>(offset) << 32U | event);
            if (++emitted == total)
                emitted = total = 0;
        }
        boost::sort::pdqsort(packedEvents.begin(), packedEvents.end());
        for (const std::uint64_t packed : packedEvents)
            appendEvent(static_cast<Micros>(packed >> 32U), static_cast<EventIndex>(packed));
    }
    Trace result = trace;
    result.times = Column(std::move(times));
    result.costs = trace.costs.gather(order);
    for (KeyColumn& column : result.keys)
        column.ids = column.ids.gather(order);
    return result;
}

EventIndex findLatestEvent(const Trace& trace, KeyId key, Micros time)
{
    const std::span<const KeyId> ids = trace.getPrimaryKeyColumn().ids;
    const auto earlier =
        ids.first(static_cast<std::size_t>(std::ranges::upper_bound(trace.times, time) - trace.times.begin()));
    const auto last = std::find(earlier.rbegin(), earlier.rend(), key);
    return static_cast<EventIndex>(last != earlier.rend() ? earlier.rend() - last - 1
                                                          : std::ranges::find(ids, key) - ids.begin());
}

Trace copyWithRequest(const Trace& trace, EventIndex prototype, Micros time)
{
    const std::ptrdiff_t index = std::ranges::upper_bound(trace.times, time) - trace.times.begin();
    Trace result = trace;
    result.times = copyWithValue(trace.times, index, time);
    if (!trace.costs.empty())
        result.costs = copyWithValue(trace.costs, index, trace.costs[prototype]);
    for (KeyColumn& column : result.keys)
        column.ids = copyWithValue(column.ids, index, column.ids[prototype]);
    return result;
}

} // namespace sluice::traffic
