#pragma once

#include <QByteArray>

// Redis Cluster hash slots.
namespace sluice::redis {

constexpr std::uint16_t slotCount = 16384;

/// CRC-16/XMODEM of all of `bytes`, ignoring hash tags.
std::uint16_t computeCrc16(QByteArrayView bytes);
/// Hashes only the key's hash tag, if it has one.
std::uint16_t computeSlot(const QByteArray& key);
/// The smallest positive number whose base-36 text hashes to `slot`.
QByteArray findTagForSlot(std::uint16_t slot);

} // namespace sluice::redis
