#include "core/storage/json_members.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/base/units.h"

#include <algorithm>
#include <cmath>

namespace sluice::storage::member {
namespace {

QJsonValue readTypedValue(const QJsonObject& object, const QString& name, QJsonValue::Type type,
                          const char* errorPattern)
{
    QJsonValue value = object[name];
    if (value.type() != type && !value.isUndefined() && !value.isNull())
        throw InputError(formatMessage(errorPattern, quoteText(name.toStdString())));
    return value;
}

} // namespace

bool readBool(const QJsonObject& object, const QString& name)
{
    return readTypedValue(object, name, QJsonValue::Bool, markTranslatable("%1 must be true or false, without quotes."))
        .toBool();
}

double readNumber(const QJsonObject& object, const QString& name, double defaultValue, double minValue, double maxValue)
{
    const double value =
        readTypedValue(object, name, QJsonValue::Double, markTranslatable("%1 must be a number, without quotes."))
            .toDouble(defaultValue);
    if (value < minValue || value > maxValue)
        throw InputError(formatMessage("%1 must be from %2 to %3.", quoteText(name.toStdString()),
                                       formatAmount(minValue), formatAmount(maxValue)));
    return value;
}

std::int64_t readInteger(const QJsonObject& object, const QString& name, std::int64_t defaultValue,
                         std::int64_t minValue, std::int64_t maxValue)
{
    const double value = readNumber(object, name, static_cast<double>(defaultValue), static_cast<double>(minValue),
                                    static_cast<double>(maxValue));
    if (value != std::floor(value))
        throw InputError(formatMessage("%1 must be an integer.", quoteText(name.toStdString())));
    return static_cast<std::int64_t>(value);
}

QString readString(const QJsonObject& object, const QString& name, const QString& defaultValue)
{
    return readTypedValue(object, name, QJsonValue::String, markTranslatable("%1 must be a string."))
        .toString(defaultValue);
}

QJsonArray readArray(const QJsonObject& object, const QString& name, qsizetype maxCount)
{
    QJsonArray items =
        readTypedValue(object, name, QJsonValue::Array, markTranslatable("%1 must be a list.")).toArray();
    if (items.size() > maxCount)
        throw InputError(
            formatMessage("%1 may have at most %2 items.", quoteText(name.toStdString()), formatCount(maxCount)));
    return items;
}

std::vector<std::string> readStringList(const QJsonObject& object, const QString& name)
{
    constexpr qsizetype maxCount = 100;
    std::vector<std::string> strings;
    for (const QJsonValue item : object[name].isString() ? QJsonArray{object[name]} : readArray(object, name, maxCount))
        strings.push_back(readString({{name, item}}, name).toStdString());
    return strings;
}

QJsonObject readObject(const QJsonObject& object, const QString& name)
{
    return readTypedValue(object, name, QJsonValue::Object, markTranslatable("%1 must be an object.")).toObject();
}

void requireKnownMembers(const QJsonObject& object, const QString& name, const std::vector<std::string>& knownNames)
{
    for (const QString& key : object.keys()) {
        const std::string memberName = key.toStdString();
        if (!std::ranges::contains(knownNames, memberName))
            throw InputError(formatMessage("%1 has no member %2. %3", quoteText(name.toStdString()),
                                           quoteText(memberName),
                                           formatSuggestion(toLowerCase(memberName), knownNames)));
    }
}

} // namespace sluice::storage::member
