#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sluice::traffic {

/// The literal text between the values of a parsed JSON line. A logger repeats it on nearly every line, and comparing
/// it is several times faster than parsing.
class JsonLineTemplate {
public:
    /// A value's range in the line, without quotes.
    struct Value {
        std::string_view text;
        bool quoted = false;
        std::optional<std::size_t> column;
    };

    /// Matches no line.
    JsonLineTemplate() = default;
    /// Covers `line` up to the last of `values`, which must include every value before that one.
    JsonLineTemplate(std::string_view line, std::span<const Value> values);

    /// Fills `fields` if `line` matches and its requested strings have no escapes. Reads up to 31 bytes past `line`.
    bool extractFields(std::string_view line, std::span<std::string_view> fields) const;

private:
    struct Segment {
        std::string prefix;
        bool quoted = false;
        std::optional<std::size_t> column;
    };
    std::vector<Segment> m_segments;
};

} // namespace sluice::traffic
