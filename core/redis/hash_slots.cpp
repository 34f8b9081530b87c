#include "core/redis/hash_slots.h"

#include <boost/crc.hpp>

#include <vector>

namespace sluice::redis {

std::uint16_t computeCrc16(QByteArrayView bytes)
{
    boost::crc_xmodem_t crc;
    crc.process_bytes(bytes.data(), static_cast<std::size_t>(bytes.size()));
    return crc.checksum();
}

std::uint16_t computeSlot(const QByteArray& key)
{
    const qsizetype start = key.indexOf('{') + 1;
    const qsizetype end = start > 0 ? key.indexOf('}', start) : -1;
    return computeCrc16(end > start ? QByteArrayView(key).sliced(start, end - start) : QByteArrayView(key)) % slotCount;
}

QByteArray findTagForSlot(std::uint16_t slot)
{
    static const std::vector<int> numbers = [] {
        std::vector<int> found(slotCount);
        for (int number = 1, missing = slotCount; missing > 0; ++number) {
            if (int& first = found[computeSlot(QByteArray::number(number, 36))]; first == 0) {
                first = number;
                --missing;
            }
        }
        return found;
    }();
    return QByteArray::number(numbers[slot], 36);
}

} // namespace sluice::redis
