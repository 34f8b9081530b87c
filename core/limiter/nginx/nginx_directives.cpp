#include "core/limiter/nginx/nginx_directives.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <algorithm>

namespace sluice {
namespace {

std::string consumeQuotedToken(std::string_view& text)
{
    std::size_t end = 1;
    while (end < text.size() && text[end] != text.front())
        end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size())
        throw InputError(
            formatMessage("In the nginx lines, the quote that opens %1 is never closed.", quoteText(text)));
    std::string token(text.substr(1, end - 1));
    text.remove_prefix(end + 1);
    return token;
}

std::string consumeToken(std::string_view& text)
{
    if (text.front() == '"' || text.front() == '\'')
        return consumeQuotedToken(text);
    constexpr std::string_view delimiters = " \t\r\n;{";
    std::size_t end = text.find_first_of(delimiters);
    // The brace in ${name} does not open a block.
    while (end != std::string_view::npos && text[end] == '{' && text[end - 1] == '$')
        end = text.find_first_of(delimiters, end + 1);
    std::string token(text.substr(0, end));
    text.remove_prefix(token.size());
    return token;
}

} // namespace

std::vector<NginxDirective> parseNginxDirectives(std::string_view text)
{
    std::vector<NginxDirective> directives;
    std::ptrdiff_t block = -1;
    bool inDirective = false;
    bool atLineStart = true;
    while (!text.empty()) {
        const char next = text.front();
        if (next == '#') {
            text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
        } else if (std::string_view(" \t\r\n;{}").find(next) != std::string_view::npos) {
            if (next == '{' && inDirective)
                block = std::ssize(directives) - 1;
            if (next == '}' && block >= 0)
                block = directives[static_cast<std::size_t>(block)].parentIndex;
            inDirective = inDirective && next != ';' && next != '{' && next != '}';
            atLineStart = atLineStart || next == '\n';
            text.remove_prefix(1);
        } else {
            if (!inDirective || (atLineStart && text.starts_with("limit_req")))
                directives.push_back({{}, block});
            directives.back().tokens.push_back(consumeToken(text));
            inDirective = true;
            atLineStart = false;
        }
    }
    return directives;
}

} // namespace sluice
