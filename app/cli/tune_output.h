#pragma once

#include "core/report/html_report.h"

#include <QJsonObject>

namespace sluice::cli {

QJsonObject toJson(const Policy& policy, const tune::PolicyScore& score, const tune::TuningDataset& dataset,
                   const tune::TuningTargets& targets);
void printTuneReport(const report::TuneReport& report, bool withCandidates);

} // namespace sluice::cli
