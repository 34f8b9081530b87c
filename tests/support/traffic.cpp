#include "tests/support/traffic.h"

namespace sluice::testing {

traffic::Traffic importPaths(const QStringList& paths, const traffic::ImportOptions& options,
                             const concurrency::ProgressCallback& progress)
{
    std::vector<std::string> names;
    std::ranges::transform(paths, std::back_inserter(names), &QString::toStdString);
    return traffic::importTraffic(names, options, progress);
}

QStringList formatEvents(const traffic::Trace& trace, Micros origin, std::string_view fields)
{
    const traffic::KeyColumn keys = trace.getKeyColumn(fields);
    QStringList rows;
    for (std::size_t i = 0; i < trace.size(); ++i)
        rows << QStringList{QString::number(trace.times[i] - origin),
                            QString::fromStdString(std::string((*keys.names)[keys.ids[i]])),
                            QString::number(trace.getCost(i))}
                    .join(' ');
    return rows;
}

QStringList listKeyNames(const traffic::Trace& trace)
{
    QStringList names;
    for (KeyId key = 0; key < trace.getPrimaryKeyColumn().names->size(); ++key)
        names << QString::fromStdString(std::string((*trace.getPrimaryKeyColumn().names)[key]));
    return names;
}

QString joinNotices(const traffic::Traffic& traffic)
{
    QStringList texts;
    for (const traffic::Notice& notice : traffic.notices)
        texts << QString::fromStdString(notice.toString());
    return texts.join('\n');
}

} // namespace sluice::testing
