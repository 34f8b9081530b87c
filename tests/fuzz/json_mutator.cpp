#include "tests/fuzz/fuzz.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <random>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t maxSize);

namespace sluice::fuzz {
namespace {

class JsonMutator {
public:
    explicit JsonMutator(unsigned seed)
        : m_random(seed)
    {
    }

    QJsonValue mutateValue(const QJsonValue& value)
    {
        if (drawOneIn(40))
            return pickEdgeValue();
        if (value.isString())
            return mutateText(value.toString());
        if (value.isDouble())
            return drawOneIn(3) ? pickEdgeValue() : mutateText(value.toVariant().toString()).toDouble();
        if (!value.toArray().isEmpty())
            return mutateArray(value.toArray());
        return value.toObject().isEmpty() ? pickEdgeValue() : mutateObject(value.toObject());
    }

private:
    qsizetype pickIndex(qsizetype count)
    {
        return static_cast<qsizetype>(m_random() % static_cast<std::size_t>(count));
    }
    bool drawOneIn(qsizetype count) { return pickIndex(count) == 0; }

    QJsonValue pickEdgeValue()
    {
        static const QJsonArray edgeValues{
            QJsonValue(), true, false, "",  QJsonArray(), QJsonObject(), 0,    1,     2,
            -1,           0.5,  1e-9,  1e9, 1e15,         4.5e12,        9e18, -9e18, 1e308};
        return edgeValues[pickIndex(edgeValues.size())];
    }

    static QString mutateText(const QString& text)
    {
        std::string bytes = text.toStdString();
        const std::size_t size = bytes.size();
        bytes.resize(size + 32);
        bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
        return QString::fromStdString(bytes);
    }

    QJsonArray mutateArray(QJsonArray list)
    {
        const qsizetype index = pickIndex(list.size());
        if (drawOneIn(12))
            list.removeAt(index);
        else if (drawOneIn(12))
            list.insert(pickIndex(list.size()), list.at(index));
        else
            list[index] = mutateValue(list.at(index));
        return list;
    }

    QJsonObject mutateObject(QJsonObject object)
    {
        const QString name = object.keys().at(pickIndex(object.size()));
        if (drawOneIn(20))
            object.remove(name);
        else if (drawOneIn(20))
            object.insert(mutateText(name), object.value(name));
        else
            object.insert(name, mutateValue(object.value(name)));
        return object;
    }

    std::mt19937 m_random;
};

} // namespace

QByteArray mutateJson(const QByteArray& text, unsigned seed)
{
    const QJsonObject object = JsonMutator(seed).mutateValue(QJsonDocument::fromJson(text).object()).toObject();
    return object.isEmpty() ? QByteArray() : QJsonDocument(object).toJson(QJsonDocument::Compact);
}

} // namespace sluice::fuzz
