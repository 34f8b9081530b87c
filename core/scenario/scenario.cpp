#include "core/scenario/scenario.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"
#include "core/storage/versioned_json.h"
#include "core/traffic/client_list.h"
#include "core/traffic/field_filter.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

namespace sluice::scenario {
namespace {

constexpr storage::FileFormat scenarioFormat{"sluice-scenario", markTranslatable("scenario"), 1};
constexpr qsizetype maxSettingCount = 1000;

/// Converts member names to lower case. Throws InputError for a duplicate, or a name not in a non-empty `knownNames`.
QJsonObject readSettingsObject(const QJsonValue& value, const std::string& name,
                               const std::vector<std::string>& knownNames)
{
    if (!value.isObject() && !value.isUndefined())
        throw InputError(formatMessage("%1 must be an object.", name));
    if (value.toObject().size() > maxSettingCount)
        throw InputError(formatMessage("%1 has more than %2 settings.", name, formatCount(maxSettingCount)));
    QJsonObject object;
    for (const QString& key : value.toObject().keys()) {
        const std::string lower = key.toLower().toStdString();
        if (!knownNames.empty() && !std::ranges::contains(knownNames, lower))
            throw InputError(
                formatMessage("%1 has no setting %2. %3", name, quoteText(lower), formatSuggestion(lower, knownNames)));
        if (object.contains(key.toLower()))
            throw InputError(formatMessage("%1 is given twice. Keep one.", quoteText(lower)));
        object.insert(key.toLower(), value[key]);
    }
    return object;
}

std::string toScalarText(const QJsonValue& value, const QString& name)
{
    if (value.isArray() || value.isObject())
        throw InputError(formatMessage("%1 must be a string, not a list or an object.", quoteText(name.toStdString())));
    return value.toVariant().toString().trimmed().toStdString();
}

std::string readScalarText(const QJsonObject& object, const QString& name)
{
    return toScalarText(object[name], name);
}

bool parseBoolSetting(const std::string& name, const std::string& text)
{
    return !text.empty() && parseValue({.name = name, .kind = Setting::Kind::Switch}, text) == SettingValue(1);
}

QJsonArray toJsonArray(const QJsonValue& value)
{
    return value.isArray() ? value.toArray() : value.isUndefined() ? QJsonArray() : QJsonArray{value};
}

/// Prefers the path relative to the scenario, in case both were moved, and falls back to the saved absolute path.
QString resolveTrafficFile(const QJsonValue& entry, const QDir& directory)
{
    const QJsonObject file =
        entry.isObject() ? readSettingsObject(entry, "files", {"path", "was"}) : QJsonObject{{"path", entry}};
    const QString relative = QDir::cleanPath(
        directory.absoluteFilePath(QString::fromStdString(readScalarText(file, "path")).replace('\\', '/')));
    const QString absolute = file["was"].toString();
    return QFile::exists(relative) || absolute.isEmpty() ? relative : absolute;
}

TrafficSource parseTrafficSource(const QJsonValue& value, const QDir& directory)
{
    std::vector<std::string> knownNames{"files", "generator", "follow", "retry", "nodes"};
    std::ranges::transform(traffic::getImportSettings(), std::back_inserter(knownNames), &traffic::ImportSetting::name);
    const QJsonObject object = readSettingsObject(value, "traffic", knownNames);
    TrafficSource source{.generator = readScalarText(object, "generator"),
                         .follow = parseBoolSetting("follow", readScalarText(object, "follow")),
                         .retry = readScalarText(object, "retry"),
                         .nodes = readScalarText(object, "nodes")};
    for (const auto& entry : toJsonArray(object["files"]))
        source.files << resolveTrafficFile(entry, directory);
    for (const traffic::ImportSetting& setting : traffic::getImportSettings())
        source.import.*setting.value = readScalarText(object, QString::fromStdString(setting.name));
    if (source.files.isEmpty() && source.generator.empty())
        throw InputError(formatMessage("'traffic' must have 'files' or 'generator'."));
    return source;
}

bool isClientList(std::string_view targetName)
{
    return targetName == "abusers" || targetName == "exempt";
}

/// An item of a JSON array is one entry, whatever it contains. A string is split at commas and white space.
std::string readTarget(const QJsonValue& value, const QString& name)
{
    static const QRegularExpression separator("[\\s,]+");
    QStringList items;
    for (const auto& item : toJsonArray(value))
        items << QString::fromStdString(toScalarText(item, name));
    if (!isClientList(name.toStdString()))
        return items.join(' ').toStdString();
    if (!value.isArray())
        items = items.value(0).split(separator);
    items.removeAll("");
    return items.join('\n').toStdString();
}

/// An entry that may be a credential is saved as its digest, which matches the same client.
QJsonArray writeClientList(std::string_view entries, const TrafficSource& source)
{
    QJsonArray list;
    for (const std::string_view entry : split(entries, '\n')) {
        const bool isSecret = traffic::maskClientEntry(entry, source.import.key) != entry;
        list << QString::fromStdString(isSecret ? secrets::computeDigest(entry) : std::string(entry));
    }
    return list;
}

Scenario parseScenario(const QJsonObject& file, const QDir& directory)
{
    const QJsonObject unvalidated = readSettingsObject(file, formatMessage("the root object"), {});
    storage::checkFileFormat(scenarioFormat, unvalidated["format"].toString().toLower(),
                             unvalidated["version"].toVariant().toInt());

    const QJsonObject object = readSettingsObject(unvalidated, formatMessage("the scenario"),
                                                  {"format", "version", "traffic", "policies", "targets", "view"});
    Scenario scenario{.traffic = parseTrafficSource(object["traffic"], directory)};
    for (const auto& policy : toJsonArray(object["policies"]))
        scenario.policies.push_back(Policy::parse(toScalarText(policy, "policies")));
    if (scenario.policies.empty() || scenario.policies.size() > maxPolicyCount)
        throw InputError(formatMessage("'policies' must contain from 1 to 8 policies."));
    const QJsonObject targets = readSettingsObject(object["targets"], "targets", {});
    for (const QString& name : targets.keys())
        scenario.targets[name.toStdString()] = readTarget(targets[name], name);
    if (const QJsonObject view =
            readSettingsObject(object["view"], "view", {"key_sha256", "from_us", "to_us", "cursor_us", "policy"});
        !view.isEmpty()) {
        const auto readInteger = [&view](const char* name) {
            return std::clamp<Micros>(view[name].toVariant().toLongLong(), -maxSupportedTime, maxSupportedTime);
        };
        scenario.view = {view["key_sha256"].toString(), readInteger("from_us"), readInteger("to_us"),
                         readInteger("cursor_us"),
                         static_cast<std::size_t>(std::max<Micros>(readInteger("policy"), 0))};
    }
    return scenario;
}

QJsonObject toJson(const TrafficSource& source, const QDir& directory)
{
    QJsonObject object;
    const auto insertIfSet = [&object](const std::string& name, const std::string& text) {
        if (!text.empty())
            object.insert(QString::fromStdString(name), QString::fromStdString(text));
    };
    QJsonArray files;
    for (const QString& file : source.files) {
        const QString absolute = QFileInfo(file).absoluteFilePath();
        files << QJsonObject{{"path", directory.relativeFilePath(absolute)}, {"was", absolute}};
    }
    if (!files.isEmpty())
        object.insert("files", files);
    if (source.follow)
        object.insert("follow", true);
    insertIfSet("generator", source.generator);
    insertIfSet("retry", source.retry);
    insertIfSet("nodes", source.nodes);
    for (const traffic::ImportSetting& setting : traffic::getImportSettings())
        insertIfSet(setting.name, source.import.*setting.value);
    insertIfSet("where", traffic::maskConditions(source.import.where));
    return object;
}

} // namespace

Scenario readScenario(const QString& path)
{
    Scenario scenario;
    storage::readJsonFile(path, scenarioFormat,
                          [&](const QJsonObject& file) { scenario = parseScenario(file, QFileInfo(path).dir()); });
    return scenario;
}

void writeScenario(const Scenario& scenario, const QString& path)
{
    QJsonArray policies;
    for (const Policy& policy : scenario.policies)
        policies << QString::fromStdString(policy.toNotation());
    QJsonObject targets;
    for (const auto& [name, value] : scenario.targets)
        targets.insert(QString::fromStdString(name),
                       isClientList(name) ? QJsonValue(writeClientList(value, scenario.traffic))
                                          : QString::fromStdString(value));
    QJsonObject object{{"traffic", toJson(scenario.traffic, QFileInfo(path).absoluteDir())},
                       {"policies", policies},
                       {"targets", targets}};
    if (const auto& view = scenario.view) {
        object.insert("view",
                      QJsonObject{{"key_sha256", view->keyDigest},
                                  {"from_us", qint64{view->from}},
                                  {"to_us", qint64{view->to}},
                                  {"cursor_us", qint64{view->cursor}},
                                  {"policy", static_cast<qint64>(view->policyIndex)}});
    }
    storage::writeVersionedJson(path, scenarioFormat, object);
}

QString findMissingFile(const TrafficSource& source)
{
    const auto missing = std::ranges::find_if(source.files, [](const QString& file) { return !QFile::exists(file); });
    return missing == source.files.end() ? QString() : *missing;
}

TrafficSource relinkMissingFiles(TrafficSource source, const QString& replacementPath)
{
    const QString firstMissing = findMissingFile(source);
    for (QString& file : source.files) {
        const QString siblingPath = QFileInfo(replacementPath).dir().filePath(QFileInfo(file).fileName());
        if (file == firstMissing)
            file = replacementPath;
        else if (!QFile::exists(file) && QFile::exists(siblingPath))
            file = siblingPath;
    }
    return source;
}

} // namespace sluice::scenario
