#include "core/exporter/targets/source_text.h"

#include "core/base/ascii.h"
#include "core/base/text.h"

#include <map>

#include <QByteArray>

namespace sluice::exporter {

std::string formatComment(std::string_view marker, std::string_view text)
{
    constexpr std::size_t width = 110;
    const std::string sanitized = sanitizeText(text);
    std::string lines;
    std::string line(marker);
    for (const std::string_view word : split(sanitized, ' ')) {
        if (line.size() > marker.size() && line.size() + word.size() >= width) {
            lines.append(line).append("\n");
            line = marker;
        }
        line.append(" ").append(word);
    }
    return lines + line + "\n";
}

std::string sanitizeIdentifier(std::string_view field)
{
    std::string name;
    for (const char c : field) {
        if (isDigit(c) || (c >= 'a' && c <= 'z'))
            name += c;
        else if (c == '_' || c == '-' || c == '.')
            name += '_';
        else
            name.append("x").append(QByteArray(1, c).toHex().toStdString());
    }
    return name;
}

std::string getHeaderName(std::string_view field)
{
    static const std::map<std::string_view, std::string> knownHeaders{
        {"forwarded", "x-forwarded-for"}, {"token", "authorization"}, {"agent", "user-agent"}};
    if (const auto found = knownHeaders.find(field); found != knownHeaders.end())
        return found->second;
    for (const std::string_view prefix : {"http_", "request.headers.", "headers."})
        field.remove_prefix(field.starts_with(prefix) && field != prefix ? prefix.size() : 0);
    std::string name = sanitizeIdentifier(field);
    std::ranges::replace(name, '_', '-');
    return name;
}

} // namespace sluice::exporter
