#include "core/traffic/readers/json_line_template.h"

#include "core/base/ascii.h"
#include "core/traffic/readers/delimiter_scanner.h"

#include <algorithm>

namespace sluice::traffic {

namespace {

/// The closing quote, or null.
const char* findStringEnd(std::string_view text, bool allowEscapes)
{
    const char* const end = text.data() + text.size();
    const char* escaped = nullptr;
    scan::DelimiterScanner scanner(text, '"', '\\', '"');
    for (const char* cursor = scanner.findNext(); cursor != end; cursor = scanner.findNext()) {
        if (cursor == escaped)
            continue;
        if (*cursor == '"')
            return cursor;
        if (!allowEscapes)
            break;
        escaped = cursor + 1;
    }
    return nullptr;
}

/// The end of a number, true, false or null. Returns null for any other token, or a truncated one.
const char* findTokenEnd(std::string_view text)
{
    const auto isTokenChar = [](char c) {
        return isDigit(c) || (c >= 'a' && c <= 'z') || c == '.' || c == '-' || c == '+' || c == 'E';
    };
    const auto end = std::ranges::find_if_not(text, isTokenChar);
    const bool isComplete =
        end != text.begin() && end != text.end() && (*end == ',' || *end == '}' || *end == ']' || *end == ' ');
    return isComplete ? &*end : nullptr;
}

} // namespace

JsonLineTemplate::JsonLineTemplate(std::string_view line, std::span<const Value> values)
{
    const char* cursor = line.data();
    for (const Value& value : values) {
        m_segments.push_back({std::string(cursor, value.text.data()), value.quoted, value.column});
        cursor = value.text.data() + value.text.size();
    }
}

bool JsonLineTemplate::extractFields(std::string_view line, std::span<std::string_view> fields) const
{
    const char* cursor = line.data();
    const char* const end = cursor + line.size();
    for (const Segment& segment : m_segments) {
        if (!scan::startsWith({cursor, end}, segment.prefix))
            return false;
        const char* const start = cursor + segment.prefix.size();
        cursor = segment.quoted ? findStringEnd({start, end}, !segment.column) : findTokenEnd({start, end});
        if (cursor == nullptr)
            return false;
        if (segment.column)
            fields[*segment.column] = segment.quoted || !std::string_view(start, cursor).starts_with("null")
                ? std::string_view(start, cursor)
                : std::string_view();
    }
    return !m_segments.empty();
}

} // namespace sluice::traffic
