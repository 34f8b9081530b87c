#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

// Fields are so short that a call to memchr or memcmp costs more than the search. These functions read up to 31 bytes
// past the text.
namespace sluice::traffic::scan {

using ByteVector [[gnu::vector_size(16)]] = signed char;

inline ByteVector loadBytes(const char* address)
{
    ByteVector bytes;
    std::memcpy(&bytes, address, sizeof bytes);
    return bytes;
}

/// Packs a vector comparison result into one bit per byte.
inline std::uint32_t toBitMask(ByteVector matches)
{
    constexpr ByteVector bits{1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
    const auto sumBytes = [](std::uint64_t bytes) {
        return static_cast<std::uint32_t>(bytes * 0x0101010101010101U >> 56U);
    };
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(matches & bits);
    return sumBytes(low) | sumBytes(high) << 8U;
}

/// Iterates over the occurrences of up to three characters in a text.
class DelimiterScanner {
public:
    DelimiterScanner(std::string_view text, char a, char b, char c)
        : m_a(ByteVector{} + static_cast<signed char>(a))
        , m_b(ByteVector{} + static_cast<signed char>(b))
        , m_c(ByteVector{} + static_cast<signed char>(c))
        , m_block(text.data())
        , m_end(text.data() + text.size())
        , m_mask(scanBlock())
    {
    }

    /// Returns the end of the text if there are no more delimiters.
    const char* findNext()
    {
        while (m_mask == 0) {
            if (m_end - m_block <= 32)
                return m_end;
            m_block += 32;
            m_mask = scanBlock();
        }
        const char* const delimiter = m_block + std::countr_zero(m_mask);
        m_mask &= m_mask - 1;
        return delimiter < m_end ? delimiter : m_end;
    }

private:
    [[nodiscard]] std::uint32_t scanBlock() const
    {
        const auto matchBytes = [this](ByteVector bytes) {
            return toBitMask((bytes == m_a) | (bytes == m_b) | (bytes == m_c));
        };
        return matchBytes(loadBytes(m_block)) | matchBytes(loadBytes(m_block + 16)) << 16U;
    }

    ByteVector m_a;
    ByteVector m_b;
    ByteVector m_c;
    const char* m_block;
    const char* m_end;
    std::uint32_t m_mask;
};

inline bool startsWith(std::string_view text, std::string_view prefix)
{
    if (text.size() < prefix.size())
        return false;
    std::size_t offset = 0;
    if (prefix.size() < 8) {
        while (offset < prefix.size() && text[offset] == prefix[offset])
            ++offset;
        return offset == prefix.size();
    }
    const auto differsAt = [&](std::size_t index) {
        return std::memcmp(text.data() + index, prefix.data() + index, 8) != 0;
    };
    for (; offset + 8 < prefix.size(); offset += 8) {
        if (differsAt(offset))
            return false;
    }
    return !differsAt(prefix.size() - 8);
}

} // namespace sluice::traffic::scan
