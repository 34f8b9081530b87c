#include "core/session/samples.h"

#include "core/scenario/scenario.h"

#include <QDir>

namespace sluice::session {

QFileInfoList listSampleFiles()
{
    return QDir(":/samples").entryInfoList();
}

bool startsWithSamplePolicies(std::span<const Policy> policies)
{
    static const auto samples = [] {
        std::vector<std::vector<Policy>> result;
        for (const QFileInfo& file : listSampleFiles())
            result.push_back(scenario::readScenario(file.filePath()).policies);
        return result;
    }();
    return std::ranges::any_of(samples, [policies](const std::vector<Policy>& sample) {
        return std::ranges::mismatch(sample, policies).in1 == sample.end();
    });
}

} // namespace sluice::session
