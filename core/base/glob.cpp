#include "core/base/glob.h"

#include "core/base/ascii.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

namespace sluice {
namespace {

/// Takes one character's worth off the front of a glob, and says whether `c` is such a character.
template <GlobSyntax syntax> bool consumeGlobElement(std::string_view& glob, char c)
{
    if constexpr (syntax == GlobSyntax::Filter) {
        const char expected = glob.front();
        glob.remove_prefix(1);
        return expected == '?' || expected == toLower(c);
    }
    const auto consumeChar = [&glob] {
        glob.remove_prefix(glob.size() > 1 && glob.front() == '\\' ? 1 : 0);
        return std::exchange(glob, glob.substr(1)).front();
    };
    const char first = glob.front();
    const char literal = consumeChar();
    if (first != '[')
        return first == '?' || literal == c;
    const bool negated = glob.starts_with('^');
    glob.remove_prefix(negated ? 1 : 0);
    bool found = false;
    while (!glob.empty() && glob.front() != ']') {
        const char from = consumeChar();
        const char to = glob.size() > 1 && glob.front() == '-' ? (consumeChar(), consumeChar()) : from;
        found = found || (c >= std::min(from, to) && c <= std::max(from, to));
    }
    glob.remove_prefix(glob.empty() ? 0 : 1);
    return found != negated;
}

/// A template, because filters match every record of a log.
template <GlobSyntax syntax> bool matchesGlobAs(std::string_view name, std::string_view glob)
{
    // Where to take up again if the last star must swallow one more character.
    std::optional<std::pair<std::string_view, std::string_view>> backtrackPoint;
    while (!name.empty()) {
        if (glob.starts_with('*')) {
            glob.remove_prefix(1);
            if (glob.empty())
                return true;
            backtrackPoint = {name, glob};
        } else if (!glob.empty() && consumeGlobElement<syntax>(glob, name.front())) {
            name.remove_prefix(1);
        } else if (backtrackPoint) {
            backtrackPoint->first.remove_prefix(1);
            std::tie(name, glob) = *backtrackPoint;
        } else {
            return false;
        }
    }
    return glob.find_first_not_of('*') == std::string_view::npos;
}

} // namespace

bool matchesGlob(std::string_view name, std::string_view glob, GlobSyntax syntax)
{
    return syntax == GlobSyntax::Filter ? matchesGlobAs<GlobSyntax::Filter>(name, glob)
                                        : matchesGlobAs<GlobSyntax::Redis>(name, glob);
}

std::string escapeGlob(std::string_view bytes)
{
    std::string glob;
    for (const char c : bytes) {
        if (std::string_view("*?[]\\").contains(c))
            glob += '\\';
        glob += c;
    }
    return glob;
}

} // namespace sluice
