#include "core/traffic/import_options.h"

#include "core/base/i18n.h"

namespace sluice::traffic {

std::span<const ImportSetting> getImportSettings()
{
    using O = ImportOptions;
    static const std::vector<ImportSetting> settings{
        {"format", &O::format, "A format's name, or a pasted nginx log_format or Apache LogFormat line",
         markTranslatable("detected")},
        {"time", &O::time, "The timestamp field, or date+time", markTranslatable("detected")},
        {"key", &O::key, "Fields that form the key, joined by +, or global", "client"},
        {"cost", &O::cost, "Fields to sum for the cost, joined by +", markTranslatable("1, or a cost column")},
        {"hops", &O::hops, "Number of trusted proxies to skip from the end of the forwarded list",
         markTranslatable("the first entry")},
        {"ipv4-prefix", &O::ipv4Prefix, "Group IPv4 clients by this prefix length", "32"},
        {"ipv6-prefix", &O::ipv6Prefix, "Group IPv6 clients by this prefix length", "128"},
        {"where", &O::where, "Keep only requests that match, as in: path=/api/* method=GET,POST status!=4xx",
         markTranslatable("all requests")},
        {"from", &O::from, "Keep requests from this time on, as in 2026-01-31 09:00", markTranslatable("the start")},
        {"to", &O::to, "Keep requests before this time", markTranslatable("the end")},
        {"times",
         &O::times,
         "Use timestamps as logged, interpolate them within each second (spread), or use arrival times",
         "logged",
         {"logged", "spread", "arrival"}},
        {"date-order",
         &O::dateOrder,
         "The order of day and month in a date such as 01/02/2026",
         markTranslatable("detected"),
         {"day-first", "month-first"}},
        {"time-unit",
         &O::timeUnit,
         "The unit of numeric timestamps; days is a spreadsheet serial date, and compact is a date such as 20270104",
         markTranslatable("detected"),
         {"s", "ms", "us", "ns", "days", "compact"}},
    };
    return settings;
}

} // namespace sluice::traffic
