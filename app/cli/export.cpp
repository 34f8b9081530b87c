#include "app/cli/console.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/session/policy_export.h"

#include <QJsonArray>

#include <iostream>

namespace sluice::cli {
namespace {

QJsonObject exportToJson(const Policy& policy, const exporter::ExportTarget& target,
                         const exporter::ExportResult& exported)
{
    QJsonArray differences;
    std::ranges::transform(exported.differences, std::back_inserter(differences), QString::fromStdString);
    return {{"policy", QString::fromStdString(policy.toNotation())},
            {"target", QString::fromStdString(target.name)},
            {"file_name", QString::fromStdString(target.fileName)},
            {"text", QString::fromStdString(exported.text)},
            {"differences", differences},
            {"as_deployed",
             exported.deployedPolicy ? QString::fromStdString(exported.deployedPolicy->toNotation()) : QJsonValue()},
            {"events", QJsonValue()},
            {"differing_decisions", QJsonValue()}};
}

} // namespace

void runExportCommand(const Arguments& arguments)
{
    const std::vector<Policy> policies = parsePolicies(arguments);
    if (policies.size() > 1)
        throw InputError(formatMessage("export accepts only one --policy. Join rules with 'and'."));
    const exporter::ExportTarget& target = exporter::findExportTarget(arguments.exportTarget);
    const traffic::Trace trace = arguments.files.empty()
        ? traffic::Trace()
        : readTrafficFiles(arguments.files, arguments.import, policies).trace;
    const session::PolicyExport policyExport(policies.front(), trace, arguments.import, arguments.exempt);
    const exporter::ExportResult exported = policyExport.exportTo(target);
    QJsonObject object = exportToJson(policyExport.policy, target, exported);
    std::vector<std::string> messages = exported.differences;
    if (!arguments.files.empty()) {
        const exporter::ExportEffect effect = policyExport.computeEffect(target);
        messages.push_back(effect.summary);
        object["events"] = static_cast<qint64>(trace.size());
        if (effect.differingDecisions)
            object["differing_decisions"] = qint64{*effect.differingDecisions};
    }
    if (arguments.json)
        printJson(object);
    else
        std::cout << exported.text << std::flush;
    for (const std::string& note : messages)
        std::cerr << note << '\n';
}

} // namespace sluice::cli
