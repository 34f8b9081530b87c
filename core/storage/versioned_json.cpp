#include "core/storage/versioned_json.h"

#include "core/base/ascii.h"
#include "core/base/exception_format.h"
#include "core/base/input_error.h"
#include "core/base/text.h"

#include <QDir>
#include <QJsonDocument>
#include <QSaveFile>
#include <QStandardPaths>

#include <system_error>
#include <unistd.h>

namespace sluice::storage {
namespace {

constexpr QFile::Permissions ownerReadWrite = QFile::ReadOwner | QFile::WriteOwner;

bool isInConfigDirectory(const QString& path)
{
    const auto normalizePath = [](const QString& text) { return QDir::cleanPath(QDir().absoluteFilePath(text)); };
    return normalizePath(path).startsWith(normalizePath(getSettingsPath({})) + '/');
}

/// Also restricts the config directory to its owner, which covers files that were created with a wider mode.
void createParentDirectory(const QString& path)
{
    QDir().mkpath(QFileInfo(path).path());
    if (isInConfigDirectory(path)) {
        QFile directory(getSettingsPath({}));
        directory.setPermissions(directory.permissions() & (ownerReadWrite | QFile::ExeOwner));
    }
}

QJsonObject readRootObject(const QString& path, const FileFormat& format)
{
    QFile file(path);
    if (!(path == "-" ? file.open(stdin, QFile::ReadOnly) : file.open(QFile::ReadOnly)))
        throw InputError(file.errorString().toStdString() + ".");
    const qint64 maxBytes = qint64{format.maxMebibytes} << 20;
    QByteArray text;
    for (QByteArray chunk;
         file.size() <= maxBytes && text.size() <= maxBytes && !(chunk = file.read(1 << 16)).isEmpty();)
        text += chunk;
    if (std::max<qint64>(file.size(), text.size()) > maxBytes)
        throw InputError(formatMessage("the file is larger than %1 MiB.", std::to_string(format.maxMebibytes)));

    if (file.error() != QFile::NoError)
        throw InputError(file.errorString().toStdString() + ".");
    if (text.isEmpty())
        throw InputError(formatMessage("the file is empty."));
    if (isUtf16({text.constData(), static_cast<std::size_t>(text.size())}))
        throw InputError(formatMessage("it is in UTF-16; save it as UTF-8") + ".");

    QJsonParseError error{};
    const QJsonDocument document = QJsonDocument::fromJson(text, &error);
    if (document.isNull())
        throw InputError(formatMessage("the file is not valid JSON: %1 on line %2.", error.errorString().toStdString(),
                                       std::to_string(text.left(error.offset).count('\n') + 1)));
    return document.object();
}

[[noreturn]] void throwOpenError(const QString& path, const FileFormat& format, const std::exception& error)
{
    throw InputError(formatMessage("Cannot open the %1 %2: %3", formatMessage(format.noun),
                                   sanitizeText(path.toStdString()), formatException(error)));
}

} // namespace

QString getSettingsPath(const QString& name)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/sluice/" + name;
}

void restrictConfigFile(const QString& path)
{
    if (!isInConfigDirectory(path))
        return;
    createParentDirectory(path);
    if (QFile file(path); !file.open(QFile::WriteOnly | QFile::NewOnly, ownerReadWrite))
        file.setPermissions(file.permissions() & ownerReadWrite);
}

void checkFileFormat(const FileFormat& format, const QString& name, int version)
{
    if (name != format.name)
        throw InputError(formatMessage("the file is not a Sluice %1.", formatMessage(format.noun)));
    if (version > format.version)
        throw InputError(
            formatMessage("the file has format version %1, from a newer Sluice. The highest supported version is %2.",
                          std::to_string(version), std::to_string(format.version)));
    if (version < 1)
        throw InputError(formatMessage("the file needs a format version, as in \"version\": 1."));
}

void readJsonFile(const QString& path, const FileFormat& format, const std::function<void(const QJsonObject&)>& consume)
{
    try {
        consume(readRootObject(path, format));
    } catch (const InputError& error) {
        throwOpenError(path, format, error);
    } catch (const std::bad_alloc& error) {
        throwOpenError(path, format, error);
    }
}

void readVersionedJson(const QString& path, const FileFormat& format,
                       const std::function<void(const QJsonObject&)>& consume)
{
    readJsonFile(path, format, [&](const QJsonObject& object) {
        if (!format.isVersionOptional || object.contains("version"))
            checkFileFormat(format, object["format"].toString(), object["version"].toInt());
        consume(object);
    });
}

void writeVersionedJson(const QString& path, const FileFormat& format, QJsonObject object, DirectoryMode directoryMode,
                        FilePermissions permissions)
{
    object.insert("format", format.name);
    object.insert("version", format.version);
    QByteArray text = QJsonDocument(object).toJson();
    if (text.size() > (1 << 20))
        text = QJsonDocument(object).toJson(QJsonDocument::Compact);
    if (text.size() > qint64{format.maxMebibytes} << 20)
        throw InputError(formatMessage(
            "Cannot save the %1 %2: it would be larger than %3 MiB, and could not be opened again.",
            formatMessage(format.noun), sanitizeText(path.toStdString()), std::to_string(format.maxMebibytes)));
    if (directoryMode == DirectoryMode::Create)
        createParentDirectory(path);
    writeFileAtomically(path, text, format.noun, permissions);
}

void writeFileAtomically(const QString& path, const QByteArray& contents, const char* noun, FilePermissions permissions)
{
    const auto throwSaveError = [&](const std::string& cause) {
        throw InputError(
            formatMessage("Cannot save the %1 %2: %3.", formatMessage(noun), sanitizeText(path.toStdString()), cause));
    };
    // QSaveFile would replace a pipe or a device with a regular file.
    if (const QFileInfo existing(path); existing.exists() && !existing.isFile())
        throwSaveError(formatMessage("the path is not a regular file"));
    QSaveFile file(path);
    const bool ownerOnly = permissions == FilePermissions::OwnerOnly || isInConfigDirectory(path);
    const bool opened = file.open(QFile::WriteOnly) && (!ownerOnly || file.setPermissions(ownerReadWrite));
    if (!opened)
        throwSaveError(sanitizeText(file.errorString().toStdString()));
    // commit() ignores failures of its own flush and sync, so on a full disk it would install a truncated file. Qt has
    // no error message for a partial write, so use errno.
    if (file.write(contents) != contents.size() || !file.flush()
        || (fsync(file.handle()) != 0 && errno != EINVAL && errno != ENOTSUP))
        throwSaveError(std::generic_category().message(errno));
    if (!file.commit())
        throwSaveError(sanitizeText(file.errorString().toStdString()));
}

QJsonValue encodeJsonBytes(std::string_view bytes)
{
    if (escapeBytes(bytes) == bytes)
        return QString::fromUtf8(bytes.data(), std::ssize(bytes));
    return QJsonObject{{"hex", QString::fromLatin1(QByteArray(bytes.data(), std::ssize(bytes)).toHex())}};
}

std::string decodeJsonBytes(const QJsonValue& value)
{
    if (value.isString() || value.isDouble())
        return value.toVariant().toString().toStdString();
    const QByteArray hex = value["hex"].toString().toLatin1().toLower();
    const QByteArray bytes = QByteArray::fromHex(hex);
    if (!value["hex"].isString() || bytes.toHex() != hex)
        throw InputError(formatMessage("a name or value is neither a string nor {\"hex\": \"…\"}."));
    return bytes.toStdString();
}

} // namespace sluice::storage
