#include "app/cli/console.h"
#include "app/cli/tune_output.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/session/tuning_stages.h"
#include "core/storage/output_check.h"
#include "core/storage/versioned_json.h"
#include "core/tune/messages.h"

#include <QFileInfo>
#include <QJsonArray>

#include <cmath>

namespace sluice::cli {
namespace {

tune::TuningTargets parseTargets(const Arguments& arguments)
{
    tune::TargetStrings strings = arguments.tune.targets;
    tune::setClientList(strings, "abusers", arguments.tune.abusers);
    tune::setClientList(strings, "exempt", arguments.exempt);
    return tune::TuningTargets::parse(strings).applyDefaults();
}

std::optional<SettingValue> parseRateOrWindow(const TuneArguments& options, const tune::AlgorithmTemplate& algorithm)
{
    const std::string& rateOrWindow = algorithm.isBucket() ? options.rate : options.window;
    if (!(algorithm.isBucket() ? options.window : options.rate).empty())
        throw InputError(formatMessage(algorithm.isBucket()
                                           ? "%1 is a bucket algorithm, so it accepts --rate, not --window."
                                           : "%1 is a window algorithm, so it accepts --window, not --rate.",
                                       algorithm.getAlgorithm().schema.name));
    if (rateOrWindow.empty())
        return std::nullopt;
    SettingValue value = parseValue(algorithm.getRateOrWindowSetting(), rateOrWindow);
    std::ignore = algorithm.makePolicy(value, 1);
    return value;
}

void printTuningJson(const session::TuningResult& result, const tune::Recommendation& recommendation)
{
    const tune::TuningDataset& dataset = *result.inputs.dataset;
    const tune::TuningTargets& targets = result.inputs.targets;
    const bool withCandidates = result.inputs.gridShape.has_value();
    const session::CandidateEvaluation* evaluation = result.evaluation.get();
    const tune::PolicyScore score = evaluation != nullptr ? evaluation->proposed.impact.score
        : result.sweep && recommendation.cell ? result.sweep->scores[*recommendation.cell].value_or(tune::PolicyScore())
                                              : tune::PolicyScore();
    QJsonObject chosen = toJson(recommendation.policy, score, dataset, targets);
    if (evaluation != nullptr) {
        chosen["redis_bytes"] = std::round(evaluation->proposed.footprint.peakBytes);
        chosen["redis_commands_per_second"] = evaluation->proposed.footprint.commandsPerSecond;
    }
    QJsonArray checks;
    for (const tune::ValidationCheck& check : result.getChecks())
        checks << QJsonObject{{"name", QString::fromStdString(tune::formatCheckTitle(check))},
                              {"holds", check.hasPassed()},
                              {"text", QString::fromStdString(tune::formatCheck(check))}};
    QJsonObject object{{"recommended", recommendation.targetsMet ? QJsonValue(chosen) : QJsonValue()},
                       {"target", QString::fromStdString(targets.formatDescription())},
                       {"reasons", QString::fromStdString(tune::formatReasons(recommendation.reasons))},
                       {"checks", checks}};
    if (!recommendation.targetsMet)
        object["nearest"] = chosen;
    if (evaluation != nullptr && evaluation->currentImpact)
        object["current"] =
            toJson(evaluation->currentImpact->getPolicy(), evaluation->currentImpact->score, dataset, targets);
    QJsonArray list;
    for (std::size_t cell = 0; withCandidates && result.sweep && cell < result.sweep->scores.size(); ++cell)
        list << toJson(result.sweep->grid.makePolicy(cell), result.sweep->scores[cell].value_or(tune::PolicyScore()),
                       dataset, targets);
    if (withCandidates)
        object["candidates"] = std::exchange(list, {});
    for (const tune::AlgorithmResult& entry : result.algorithmResults)
        list << toJson(entry.recommendation.policy, entry.score, dataset, targets);
    if (!list.isEmpty())
        object["algorithms"] = list;
    printJson(object);
}

} // namespace

void runTuneCommand(const Arguments& arguments)
{
    const TuneArguments& options = arguments.tune;
    session::TuningResult result;
    session::TuningInputs& inputs = result.inputs;
    inputs.algorithm = tune::AlgorithmTemplate::parse(options.algorithm);
    inputs.targets = parseTargets(arguments);
    inputs.rateOrWindow = parseRateOrWindow(options, inputs.algorithm);
    if (!options.grid.empty())
        inputs.gridShape = tune::GridShape::parse(options.grid);
    if (!arguments.force)
        storage::checkOutputPath("--report", options.reportPath, storage::OutputKind::HtmlReport, arguments.files);
    const std::vector<Policy> current = parsePolicies(arguments);
    inputs.updateDatasets(readTrafficFiles(arguments.files, arguments.import, current));
    if (!inputs.dataset->unmatchedEntries.empty())
        throw InputError(inputs.dataset->formatUnmatchedEntries());

    auto bar = std::make_unique<ProgressBar>("Searching");
    const session::SearchResult search = session::searchCandidates(inputs, bar->makeCallback());
    const tune::Recommendation& recommendation = result.recommendation.emplace(search.recommendation);
    result.sweep = search.sweep;
    result.holdoutCheck = session::validateRecommendation(inputs, recommendation, bar->makeCallback());
    if (options.compare)
        tune::compareAlgorithms(
            *inputs.dataset, inputs.targets, inputs.interpolatedDataset.get(), bar->makeCallback(),
            [&result](tune::AlgorithmResult entry) { result.algorithmResults.push_back(std::move(entry)); });
    bar.reset();

    const bool needsReport = !arguments.json || !options.reportPath.empty();
    // With --grid and --json, the sweep already has the recommendation's score.
    if (needsReport || !inputs.gridShape || !current.empty() || !recommendation.cell)
        result.evaluation = std::make_shared<const session::CandidateEvaluation>(session::evaluateCandidate(
            inputs, recommendation.policy, current.empty() ? std::nullopt : std::optional(current.front())));
    if (needsReport) {
        inputs.updatePeaks(inputs.targets.abuseThreshold ? inputs.targets.abuseThreshold->period : minute);
        const report::TuneReport report =
            result.makeReport(QFileInfo(QString::fromStdString(arguments.files.front())).fileName().toStdString());
        if (!options.reportPath.empty())
            storage::writeFileAtomically(QString::fromStdString(options.reportPath),
                                         QByteArray::fromStdString(report::renderHtml(report)), "report");
        if (!arguments.json)
            printTuneReport(report, inputs.gridShape.has_value());
    }
    if (arguments.json)
        printTuningJson(result, recommendation);
    if (!recommendation.targetsMet)
        throw TargetNotMetError("No candidate meets the target.");
}

} // namespace sluice::cli
