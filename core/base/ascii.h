#pragma once

#include <string_view>

// Unlike the <cctype> functions, these ignore the locale and accept any byte.
namespace sluice {

constexpr bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

constexpr char toLower(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Tests for a UTF-16 byte order mark. Sluice reads only UTF-8, and reports UTF-16 input as an error.
constexpr bool isUtf16(std::string_view prefix)
{
    return prefix.starts_with("\xFF\xFE") || prefix.starts_with("\xFE\xFF");
}

} // namespace sluice
