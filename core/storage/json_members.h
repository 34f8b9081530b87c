#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include <limits>

// Typed access to JSON members in user-editable files. Qt returns a default for a value of the wrong type, so the
// string "true" would read as false. These functions throw InputError instead, naming the member. Null counts as
// absent.
namespace sluice::storage::member {

bool readBool(const QJsonObject& object, const QString& name);
double readNumber(const QJsonObject& object, const QString& name, double defaultValue,
                  double minValue = -std::numeric_limits<double>::infinity(),
                  double maxValue = std::numeric_limits<double>::infinity());
std::int64_t readInteger(const QJsonObject& object, const QString& name, std::int64_t defaultValue,
                         std::int64_t minValue, std::int64_t maxValue);
QString readString(const QJsonObject& object, const QString& name, const QString& defaultValue = {});
QJsonArray readArray(const QJsonObject& object, const QString& name, qsizetype maxCount);
/// Reads up to 100 strings. A single string is accepted as a list of one.
std::vector<std::string> readStringList(const QJsonObject& object, const QString& name);
QJsonObject readObject(const QJsonObject& object, const QString& name);

/// Throws InputError for a member not in `knownNames`, so that a typo is not silently ignored. `name` names the object.
void requireKnownMembers(const QJsonObject& object, const QString& name, const std::vector<std::string>& knownNames);

} // namespace sluice::storage::member
