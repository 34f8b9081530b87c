#include "core/limiter/nginx/nginx_config.h"

#include "core/base/ascii.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/base/whitespace.h"
#include "core/limiter/nginx/nginx_directives.h"

#include <algorithm>
#include <array>
#include <map>

namespace sluice {
namespace {

using DirectiveSpan = std::span<const NginxDirective>;

constexpr std::size_t maxConfigSize = std::size_t{1} << 20U;
constexpr std::size_t maxLimitLineCount = 1000;
constexpr std::size_t maxLimitLineLength = 1000;

/// Maps each variable that a `map`, `geo` or `split_clients` block defines to the kind of that block.
using ComputedVariables = std::map<std::string, std::string>;

struct LimitReqZone {
    std::string key;
    std::string rate;

    bool operator==(const LimitReqZone&) const = default;
};

bool containsLimitReq(std::string_view text)
{
    for (auto offset = text.find("limit_req"); offset != std::string_view::npos;
         offset = text.find("limit_req", offset + 1)) {
        if (offset == 0 || std::string_view(" \t\r\n;{}#").find(text[offset - 1]) != std::string_view::npos)
            return true;
    }
    return false;
}

/// Parses arguments of the form `name` or `name=value`. Each name must be in `allowedNames`.
std::map<std::string, std::string> parseDirectiveOptions(const NginxDirective& directive, std::size_t firstIndex,
                                                         const std::vector<std::string>& allowedNames)
{
    std::map<std::string, std::string> options;
    for (const std::string& argument : std::span(directive.tokens).subspan(firstIndex)) {
        const std::string name = argument.substr(0, argument.find('='));
        const std::string value = argument.substr(std::min(argument.size(), name.size() + 1));
        if (std::ranges::count(allowedNames, name) == 0)
            throw InputError(formatMessage("%1 has no parameter %2. %3", directive.tokens.front(), quoteText(argument),
                                           formatSuggestion(name, allowedNames)));
        const bool isFlag = name == "nodelay" || name == "sync";
        if (isFlag ? argument != name : value.empty() || value.find_first_of(" \t\r\n;") != std::string::npos)
            throw InputError(isFlag ? formatMessage("%1 takes no value.", name)
                                    : formatMessage("%1 needs '=' and one value, with no spaces.", name));
        if (!options.emplace(name, value).second)
            throw InputError(formatMessage("%1 is given twice. Keep one.", name));
    }
    if (!options.contains("zone"))
        throw InputError(formatMessage("%1 needs zone= and a name.", directive.tokens.front()));
    return options;
}

std::map<std::string, LimitReqZone> parseZones(DirectiveSpan directives)
{
    std::map<std::string, LimitReqZone> zones;
    for (const NginxDirective& directive : directives) {
        if (directive.tokens.front() != "limit_req_zone")
            continue;
        if (directive.tokens.size() < 2 || directive.tokens[1].starts_with("zone=")
            || directive.tokens[1].starts_with("rate="))
            throw InputError(formatMessage("limit_req_zone needs a key first, such as $binary_remote_addr."));
        auto options = parseDirectiveOptions(directive, 2, {"zone", "rate", "sync"});
        const std::string name = options["zone"].substr(0, options["zone"].find(':'));
        if (!options.contains("rate"))
            throw InputError(formatMessage("The zone %1 needs a rate, as in rate=10r/s.", quoteText(name)));
        const LimitReqZone zone{directive.tokens[1], options["rate"]};
        if (zones.emplace(name, zone).first->second != zone)
            throw InputError(
                formatMessage("The zone %1 is declared twice, with different parameters. Keep one.", quoteText(name)));
    }
    return zones;
}

void checkSizeLimits(DirectiveSpan directives)
{
    std::size_t lineCount = 0;
    for (const NginxDirective& directive : directives) {
        if (directive.tokens.front().starts_with("limit_req")
            && (++lineCount > maxLimitLineCount || join(directive.tokens, " ").size() > maxLimitLineLength))
            throw InputError(formatMessage("There may be at most %1 limit_req lines, of at most %2 characters each.",
                                           formatCount(maxLimitLineCount), formatCount(maxLimitLineLength)));
    }
}

ComputedVariables findComputedVariables(DirectiveSpan directives)
{
    ComputedVariables computed;
    for (const NginxDirective& directive : directives) {
        const std::string& kind = directive.tokens.front();
        if (kind == "map" || kind == "geo" || kind == "split_clients")
            computed.emplace(toLowerCase(directive.tokens.back()), kind);
    }
    return computed;
}

std::string resolveField(const std::string& variable, const ComputedVariables& computed)
{
    if (const auto block = computed.find("$" + variable); block != computed.end())
        throw InputError(formatMessage("The key $%1 comes from a %2 block, which Sluice cannot evaluate. Replace it "
                                       "with the underlying variable, and use a traffic filter to exclude requests.",
                                       variable, block->second));
    const auto match = std::ranges::find(getNginxVariables(), variable, &NginxVariable::name);
    return match == getNginxVariables().end() ? variable : std::string(match->field);
}

/// The `key=` setting for a zone's key. The client address alone maps to the traffic's primary key.
std::string formatKeySetting(const std::string& key, const ComputedVariables& computed)
{
    if (key.empty())
        throw InputError(formatMessage("A zone's key is empty, so nginx would limit nothing."));
    const std::string lower = toLowerCase(key);
    const std::vector<std::string_view> parts = split(lower, '$');
    std::vector<std::string> fields;
    for (std::string_view part : std::span(parts).subspan(1)) {
        part.remove_prefix(part.starts_with('{') ? 1 : 0);
        const std::string variable(part.begin(), std::ranges::find_if_not(part, [](char c) {
                                       return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z');
                                   }));
        if (variable.empty())
            throw InputError(formatMessage("In the key %1, a '$' is not followed by a variable name.", quoteText(key)));
        if (std::string field = resolveField(variable, computed); field != globalKey)
            fields.push_back(std::move(field));
    }
    const std::string joined = fields.empty() ? std::string(globalKey) : join(fields, "+");
    return joined == "client" ? "" : " key=" + joined;
}

std::string formatRule(const NginxDirective& limit, const std::map<std::string, LimitReqZone>& zones,
                       const ComputedVariables& computed)
{
    auto options = parseDirectiveOptions(limit, 1, {"zone", "burst", "nodelay", "delay"});
    const auto zone = zones.find(options["zone"]);
    if (zone == zones.end())
        throw InputError(
            formatMessage("No limit_req_zone line declares the zone %1. Paste that line too: it has the rate.",
                          quoteText(options["zone"])));
    options.erase("zone");
    std::string rule = "nginx rate=" + zone->second.rate;
    for (const auto& [name, value] : options)
        rule.append(" ").append(name).append(value.empty() ? "" : "=").append(value);
    return rule + formatKeySetting(zone->second.key, computed);
}

std::string formatBlockName(std::ptrdiff_t block, DirectiveSpan directives)
{
    return block < 0 ? formatMessage("the top level")
                     : quoteText(join(directives[static_cast<std::size_t>(block)].tokens, " "));
}

} // namespace

std::span<const NginxVariable> getNginxVariables()
{
    static constexpr auto variables = std::to_array<NginxVariable>({
        {"binary_remote_addr", "client"},
        {"remote_addr", "client"},
        {"http_x_forwarded_for", "forwarded"},
        {"remote_user", "user"},
        {"http_authorization", "token"},
        {"request_method", "method"},
        {"uri", "path"},
        {"document_uri", "path"},
        {"request_uri", "path"},
        {"host", "host"},
        {"http_host", "host"},
        {"http_referer", "referer"},
        {"http_user_agent", "agent"},
        {"server_name", globalKey},
    });
    return variables;
}

std::string toPolicyNotation(std::string_view text)
{
    const std::string normalized = normalizeWhitespace(text);
    if (!containsLimitReq(normalized))
        return std::string(text);
    if (text.size() > maxConfigSize)
        throw InputError(
            formatMessage("The nginx lines are longer than 1 MiB. Paste only the limit_req lines and their zones."));
    const std::vector<NginxDirective> directives = parseNginxDirectives(normalized);
    checkSizeLimits(directives);
    const ComputedVariables computed = findComputedVariables(directives);
    const std::map<std::string, LimitReqZone> zones = parseZones(directives);
    // A block with limit_req directives inherits none, so each such block is a complete policy.
    std::map<std::ptrdiff_t, std::vector<std::string>> blocks;
    for (const NginxDirective& directive : directives) {
        if (directive.tokens.front() == "limit_req")
            blocks[directive.parentIndex].push_back(formatRule(directive, zones, computed));
    }
    if (blocks.empty())
        throw InputError(zones.empty()
                             ? formatMessage("There is no limit_req_zone or limit_req line, outside comments.")
                             : formatMessage("A zone limits nothing until it is used. Paste its limit_req line "
                                             "too, as in: limit_req zone=%1 burst=20 nodelay;",
                                             sanitizeText(zones.begin()->first)));
    const auto& [firstBlock, rules] = *blocks.begin();
    for (const auto& [block, blockRules] : blocks) {
        if (!std::ranges::is_permutation(rules, blockRules))
            throw InputError(formatMessage("%1 and %2 have different limits. Keep the limit_req lines of one of them.",
                                           formatBlockName(firstBlock, directives),
                                           formatBlockName(block, directives)));
    }
    return join(rules, " and ");
}

} // namespace sluice
