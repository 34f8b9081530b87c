#include "core/inspect/layout/layout_catalogue.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/storage/json_members.h"
#include "core/storage/versioned_json.h"

#include <QDir>
#include <QJsonArray>
#include <QUrl>

namespace sluice::inspect {
namespace {

constexpr storage::FileFormat layoutsFormat{"sluice-layouts", markTranslatable("layout file"), 1};

Layouts readLayoutFile(const QString& path)
{
    Layouts layouts;
    storage::readVersionedJson(path, layoutsFormat, [&](const QJsonObject& file) {
        storage::member::requireKnownMembers(file, layoutsFormat.name, {"format", "version", "layouts"});
        for (const auto& entry : storage::member::readArray(file, "layouts", maxLayoutsPerFile))
            layouts.push_back(KeyLayout::parse(entry.toObject()));
    });
    return layouts;
}

} // namespace

const Layouts& getPresetLayouts()
{
    static const Layouts presets = readLayoutFile(":/layouts/libraries.json");
    return presets;
}

Layouts loadLayouts(std::vector<std::string>& errorMessages)
{
    Layouts layouts;
    const QDir directory(storage::getSettingsPath("layouts"));
    for (const QString& name : directory.entryList({"*.json"}, QDir::Files, QDir::Name)) {
        try {
            std::ranges::copy(readLayoutFile(directory.filePath(name)), std::back_inserter(layouts));
        } catch (const InputError& error) {
            errorMessages.emplace_back(error.what());
        }
    }
    std::ranges::copy(getPresetLayouts(), std::back_inserter(layouts));
    return layouts;
}

QString saveLayout(const KeyLayout& layout)
{
    const QString path = storage::getSettingsPath(
        "layouts/" + QString::fromLatin1(QByteArray::fromStdString(layout.name).toPercentEncoding()) + ".json");
    // Preserve other layouts in an existing file. Reading a file from a newer Sluice throws, so it is not overwritten.
    QJsonArray entries{layout.sourceJson};
    for (const auto& other : QFile::exists(path) ? readLayoutFile(path) : Layouts()) {
        if (other->name != layout.name)
            entries << other->sourceJson;
    }
    storage::writeVersionedJson(path, layoutsFormat, {{"layouts", entries}}, storage::DirectoryMode::Create);
    return path;
}

} // namespace sluice::inspect
