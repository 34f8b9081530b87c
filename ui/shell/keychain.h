#pragma once

#include "core/redis/endpoint.h"

#include <QObject>

// Stores passwords in the system keychain, keyed by profile ID. There is no fallback to a file.
namespace sluice::ui {

struct Passwords {
    QString server;
    QString sentinel;

    [[nodiscard]] bool isEmpty() const { return server.isEmpty() && sentinel.isEmpty(); }
    /// Returns a copy in which each empty password is taken from `defaults`.
    [[nodiscard]] Passwords fillEmptyFrom(const Passwords& defaults) const
    {
        return {server.isEmpty() ? defaults.server : server, sentinel.isEmpty() ? defaults.sentinel : sentinel};
    }
    /// Returns `endpoint` with the non-empty passwords set.
    [[nodiscard]] redis::Endpoint applyTo(redis::Endpoint endpoint) const;
};

/// `callback` runs asynchronously, unless `context` has been destroyed. `errorMessage` is empty on success.
void readFromKeychain(const QString& id, QObject* context,
                      const std::function<void(const Passwords&, const QString& errorMessage)>& callback);
/// An empty password leaves the stored one unchanged.
void saveInKeychain(const QString& id, const Passwords& passwords, QObject* context,
                    const std::function<void(const QString& errorMessage)>& callback);
void removeFromKeychain(const QString& id, QObject* context,
                        const std::function<void(const QString& errorMessage)>& callback);

} // namespace sluice::ui
