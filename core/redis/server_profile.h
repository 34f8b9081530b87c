#pragma once

#include <QList>
#include <QString>

namespace sluice::redis {

/// A saved server. It never contains a password.
struct ServerProfile {
    enum class PasswordSource : std::uint8_t { None, Prompt, Keychain };

    /// Names its entry in the keychain. It changes only with the credential scope of `url`.
    QString id;
    QString name;
    /// One of getProfileColours(), or empty.
    QString colour;
    QString url;
    PasswordSource passwordSource = PasswordSource::None;

    bool operator==(const ServerProfile&) const = default;
};

const QStringList& getProfileColours();

/// Empty if the file does not exist. Throws InputError, naming `path`, if it is corrupt or has a newer version.
QList<ServerProfile> readProfiles(const QString& path);
/// Adds a profile, or replaces the one with its id. Throws InputError, and then leaves the file as it was.
/// Returns the saved profile. If its credential scope has changed it has a new id, so that passwords stored under the
/// old id are never sent to the new endpoint, even if the keychain fails to delete them.
ServerProfile saveProfile(const QString& path, ServerProfile profile);
void removeProfile(const QString& path, const QString& id);

} // namespace sluice::redis
