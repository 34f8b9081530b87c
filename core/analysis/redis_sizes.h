#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

// The bytes that Redis 7.0 allocates, on 64 bits with jemalloc and default settings.
namespace sluice::redis_sizes {

using Bytes = std::int64_t;

constexpr Bytes objectHeader = 16;
constexpr Bytes tableEntry = 32;
constexpr Bytes emptyListpack = 7;

constexpr std::int64_t roundUpToPowerOfTwo(std::int64_t count)
{
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

/// jemalloc has four size classes per doubling, at least 16 bytes apart.
constexpr Bytes roundToSizeClass(Bytes requested)
{
    const Bytes step = std::max<Bytes>(16, roundUpToPowerOfTwo(requested) / 8);
    return requested <= 8 ? 8 : (requested + step - 1) & -step;
}

constexpr Bytes getSdsBytes(Bytes length)
{
    return roundToSizeClass(length + (length < 32 ? 2 : length < 256 ? 4 : 6));
}

/// The bucket array of a hash table.
constexpr Bytes getTableBytes(std::int64_t entries)
{
    return entries == 0 ? 0 : 8 * roundUpToPowerOfTwo(std::max<std::int64_t>(4, entries));
}

/// A key's name, and its entries in the keyspace and expiry tables.
constexpr Bytes getKeyBytes(Bytes nameLength)
{
    return getSdsBytes(nameLength) + 2 * tableEntry;
}

constexpr Bytes getPackedIntBytes(std::int64_t number)
{
    return number < 128       ? 2
        : number < 4096       ? 3
        : number < 32768      ? 4
        : number < (1 << 23)  ? 5
        : number <= INT32_MAX ? 6
                              : 10;
}

constexpr Bytes getStringBytes(Bytes length)
{
    return length <= 44 ? roundToSizeClass(objectHeader + length + 4) : objectHeader + getSdsBytes(length);
}

/// `packed` is the size of the fields and values in a listpack.
constexpr Bytes getHashBytes(std::int64_t fields, Bytes packed)
{
    constexpr Bytes fieldInTable = tableEntry + 16 + 8;
    return objectHeader
        + (fields <= 512 ? roundToSizeClass(emptyListpack + packed)
                         : 64 + getTableBytes(fields) + fields * fieldInTable);
}

constexpr Bytes getListBytes(std::int64_t entries, Bytes entryLength)
{
    constexpr Bytes header = 48;
    constexpr Bytes node = 8192;
    const Bytes packed = entries * (entryLength + 2);
    return objectHeader + header + packed / node * (header + node) + header
        + roundToSizeClass(emptyListpack + packed % node);
}

/// The scores are timestamps in microseconds.
constexpr Bytes getSortedSetBytes(std::int64_t entries, Bytes entryLength, bool asSkipList)
{
    constexpr Bytes emptySkipList = 752;
    constexpr Bytes meanNode = 53;
    return objectHeader
        + (asSkipList
               ? emptySkipList + getTableBytes(entries) + entries * (meanNode + tableEntry + getSdsBytes(entryLength))
               : roundToSizeClass(emptyListpack + entries * (entryLength + 2 + 10)));
}

/// A sorted set that has ever exceeded this size remains a skip list.
constexpr std::int64_t maxListpackMembers = 128;

} // namespace sluice::redis_sizes
