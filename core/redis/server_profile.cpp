#include "core/redis/server_profile.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"
#include "core/redis/endpoint.h"
#include "core/storage/versioned_json.h"

#include <QFile>
#include <QJsonArray>
#include <QUuid>

namespace sluice::redis {
namespace {

constexpr storage::FileFormat serversFormat{"sluice-servers", markTranslatable("list of servers"), 2};

/// In the order of ServerProfile::PasswordSource.
QStringList getPasswordSourceNames()
{
    return {"none", "asked", "keychain"};
}

ServerProfile readProfile(const QJsonObject& object, BareLogin bareLogin)
{
    const qsizetype sourceIndex = getPasswordSourceNames().indexOf(object["passwords"].toString());
    ServerProfile profile{object["id"].toString(), object["name"].toString(), object["colour"].toString(),
                          object["url"].toString(),
                          static_cast<ServerProfile::PasswordSource>(std::max<qsizetype>(sourceIndex, 0))};
    if (profile.id.isEmpty() || profile.name.isEmpty() || sourceIndex < 0
        || !(profile.colour.isEmpty() || getProfileColours().contains(profile.colour)))
        throw InputError(
            formatMessage("a server entry has no id or name, or has an unknown colour or passwords value."));
    profile.url = Endpoint::parseWithoutEnvironment(profile.url, bareLogin).toUrl();
    return profile;
}

void writeProfiles(const QString& path, const QList<ServerProfile>& profiles)
{
    QJsonArray servers;
    for (const ServerProfile& profile : profiles) {
        servers << QJsonObject{{"id", profile.id},
                               {"name", profile.name},
                               {"colour", profile.colour},
                               {"url", Endpoint::parseWithoutEnvironment(profile.url).toUrl()},
                               {"passwords", getPasswordSourceNames().at(static_cast<int>(profile.passwordSource))}};
    }
    storage::writeVersionedJson(path, serversFormat, {{"servers", servers}}, storage::DirectoryMode::Create);
}

} // namespace

const QStringList& getProfileColours()
{
    static const QStringList colours{"red", "amber", "green", "blue", "purple"};
    return colours;
}

QList<ServerProfile> readProfiles(const QString& path)
{
    QList<ServerProfile> profiles;
    if (QFile::exists(path)) {
        storage::readVersionedJson(path, serversFormat, [&profiles](const QJsonObject& file) {
            if (!file["servers"].isArray())
                throw InputError(formatMessage("the member 'servers' is missing or is not an array."));
            const BareLogin bareLogin = file["version"].toInt() == 1 ? BareLogin::User : BareLogin::Password;
            for (const QJsonValue entry : file["servers"].toArray())
                profiles << readProfile(entry.toObject(), bareLogin);
        });
    }
    return profiles;
}

ServerProfile saveProfile(const QString& path, ServerProfile profile)
{
    // Reread the file, which another window may have changed.
    QList<ServerProfile> profiles = readProfiles(path);
    const QString scope = Endpoint::parseWithoutEnvironment(profile.url).getCredentialScope();
    const bool scopeChanged = std::ranges::any_of(profiles, [&](const ServerProfile& existing) {
        return existing.id == profile.id
            && Endpoint::parseWithoutEnvironment(existing.url).getCredentialScope() != scope;
    });
    profiles.removeIf([&](const ServerProfile& existing) { return existing.id == profile.id; });
    if (profile.id.isEmpty() || scopeChanged)
        profile.id = QUuid::createUuid().toString(QUuid::WithoutBraces);
    if (profile.name.isEmpty())
        throw InputError(formatMessage("Enter a name for the server to save it."));
    if (std::ranges::contains(profiles, profile.name, &ServerProfile::name))
        throw InputError(formatMessage("A server named %1 already exists.", quoteText(profile.name.toStdString())));
    profiles << profile;
    std::ranges::sort(profiles, {}, [](const ServerProfile& saved) { return saved.name.toCaseFolded(); });
    writeProfiles(path, profiles);
    return profile;
}

void removeProfile(const QString& path, const QString& id)
{
    QList<ServerProfile> profiles = readProfiles(path);
    profiles.removeIf([&](const ServerProfile& existing) { return existing.id == id; });
    writeProfiles(path, profiles);
}

} // namespace sluice::redis
