#include "app/cli/console.h"
#include "app/cli/tune_output.h"
#include "core/base/text.h"
#include "core/session/scenario_check.h"
#include "core/session/workload.h"
#include "core/tune/messages.h"

#include <QFile>
#include <QJsonArray>

#include <iostream>

namespace sluice::cli {

void runCheckCommand(const Arguments& arguments)
{
    const scenario::Scenario scenario = scenario::readScenario(QFile::decodeName(arguments.files.front().c_str()));
    const tune::TuningTargets targets = session::parseScenarioTargets(scenario);
    const traffic::Traffic traffic = session::loadTraffic(scenario, ProgressBar("Reading").makeCallback());
    printNotices(traffic);
    if (!scenario.traffic.retry.empty() || !scenario.traffic.nodes.empty())
        std::cerr << "Targets apply to the original requests on a single limiter, so the retry and node settings are "
                     "ignored.\n";

    const tune::TuningDataset dataset(std::make_shared<tune::ClientTraces>(traffic.trace), targets);
    // Not an error as in tune: a scenario is rerun on later logs, in which a listed client may be absent.
    const std::string unmatched = dataset.formatUnmatchedEntries();
    if (!unmatched.empty())
        std::cerr << unmatched << '\n';
    QJsonArray results;
    std::string text = formatMessage("The target is %1.\n", targets.formatDescription());
    bool allMet = true;
    for (const auto& [policy, score, violations] : session::checkPolicies(scenario.policies, dataset, targets)) {
        allMet = allMet && violations.empty();
        QJsonObject result = toJson(policy, score, dataset, targets);
        result["misses"] = QString::fromStdString(tune::formatReasons(violations));
        results << result;
        text += formatMessage(
            "%1 %2\n     %3\n", violations.empty() ? "ok  " : "FAIL", sanitizeText(policy.toNotation()),
            violations.empty() ? tune::formatRejections(score, dataset) : tune::formatReasons(violations));
    }
    if (arguments.json)
        printJson({{"met", allMet},
                   {"target", QString::fromStdString(targets.formatDescription())},
                   {"results", results},
                   {"notices", unmatched.empty() ? QJsonArray() : QJsonArray{QString::fromStdString(unmatched)}}});
    else
        std::cout << text;
    if (!allMet)
        throw TargetNotMetError("A policy does not meet the target.");
}

} // namespace sluice::cli
