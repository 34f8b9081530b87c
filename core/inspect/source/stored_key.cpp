#include "core/inspect/source/stored_key.h"

#include "core/base/text.h"

#include <QDateTime>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace sluice::inspect {
namespace {

constexpr std::array<std::string_view, 6> typeNames{"none", "string", "hash", "list", "zset", "other"};

} // namespace

std::string_view getKeyTypeName(KeyType type)
{
    return typeNames.at(static_cast<std::size_t>(type));
}

KeyType parseKeyType(std::string_view name)
{
    return static_cast<KeyType>(std::find(typeNames.begin(), typeNames.end() - 1, name) - typeNames.begin());
}

const std::string* StoredKey::findField(std::string_view fieldName) const
{
    const auto found = std::ranges::find(items, fieldName, &Item::text);
    return type == KeyType::Hash && found != items.end() ? &found->value : nullptr;
}

std::string StoredKey::formatValue() const
{
    if (type == KeyType::String)
        return escapeBytes(text) == text ? sanitizeText(text, 160)
                                         : formatMessage("%1 bytes of binary data", formatCount(std::ssize(text)));
    std::vector<std::string> parts;
    if (type == KeyType::Hash) {
        for (const Item& item : std::span(items).first(std::min<std::size_t>(items.size(), 12)))
            parts.push_back(sanitizeText(item.text, 30) + " = " + sanitizeText(item.value, 60));
        return join(parts, ", ") + (items.size() > parts.size() || isTruncated ? ", …" : "");
    }
    if (items.empty())
        return std::string(getKeyTypeName(type));
    const auto formatItem = [this](const Item& item) {
        return sanitizeText(type == KeyType::List ? item.text : item.value, 40);
    };
    return length == 1 ? formatMessage("1 entry: %1", formatItem(items.front()))
                       : formatMessage("%1 entries: %2 … %3", formatCount(length), formatItem(items.front()),
                                       formatItem(items.back()));
}

std::optional<double> parseFiniteNumber(std::string_view text)
{
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(number) ? std::optional(number)
                                                                                             : std::nullopt;
}

std::optional<double> parseNumberOrTime(std::string_view text)
{
    if (const auto number = parseFiniteNumber(text); number || !text.starts_with("20"))
        return number;
    const QDateTime time = QDateTime::fromString(QString::fromLatin1(text.data(), std::ssize(text)), Qt::ISODateWithMs);
    return time.isValid() && time.timeSpec() != Qt::LocalTime
        ? std::optional(static_cast<double>(time.toMSecsSinceEpoch()))
        : std::nullopt;
}

std::optional<double> inferTimeUnit(double number, Micros now)
{
    for (const double unit : {1e6, 1e3, 1.0, 1e-3}) {
        if (std::abs(number * unit - static_cast<double>(now)) < 5.0 * 365 * day)
            return unit;
    }
    return std::nullopt;
}

} // namespace sluice::inspect
