#pragma once

#include <QJsonObject>

#include <functional>

// Files that Sluice saves: JSON with `format` and `version` members, replaced atomically.
namespace sluice::storage {

struct FileFormat {
    const char* name;
    /// The noun for such a file in error messages.
    const char* noun;
    int version;
    int maxMebibytes = 4;
    /// Other programs also write this format, without the `format` and `version` members.
    bool isVersionOptional = false;
};

enum class DirectoryMode : std::uint8_t { MustExist, Create };
enum class FilePermissions : std::uint8_t { Default, OwnerOnly };

/// The path of `name` in Sluice's configuration directory.
QString getSettingsPath(const QString& name);
/// If `path` is under the config directory, creates the file if it is missing and sets its mode to 0600.
/// For a file that QSettings writes, which preserves the mode of an existing file.
void restrictConfigFile(const QString& path);

/// Passes the file's root object to `consume`. The path is added to any InputError from reading or from `consume`.
void readVersionedJson(const QString& path, const FileFormat& format,
                       const std::function<void(const QJsonObject&)>& consume);

/// Like readVersionedJson(), but does not check the format and version.
void readJsonFile(const QString& path, const FileFormat& format,
                  const std::function<void(const QJsonObject&)>& consume);
/// Throws InputError unless `name` equals `format.name` and `version` is supported.
void checkFileFormat(const FileFormat& format, const QString& name, int version);

/// On failure, throws InputError and leaves any existing file unchanged.
void writeVersionedJson(const QString& path, const FileFormat& format, QJsonObject object,
                        DirectoryMode directoryMode = DirectoryMode::MustExist,
                        FilePermissions permissions = FilePermissions::Default);
/// A file under the config directory gets mode 0600 regardless of `readers`.
void writeFileAtomically(const QString& path, const QByteArray& contents, const char* noun,
                         FilePermissions permissions = FilePermissions::Default);

/// Bytes as a JSON string if they are UTF-8, and otherwise as {"hex": "…"}.
QJsonValue encodeJsonBytes(std::string_view bytes);
/// Also accepts a number, and returns its text. Throws InputError for any other type.
std::string decodeJsonBytes(const QJsonValue& value);

} // namespace sluice::storage
