#pragma once

#include "core/redis/server_profile.h"
#include "core/session/server_session.h"
#include "ui/shell/keychain.h"

#include <QFrame>
#include <QHash>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace sluice::ui {

/// A non-modal bar below the tabs that connects to a server or starts a sandbox.
class ServerBar : public QFrame {
    Q_OBJECT
public:
    explicit ServerBar(session::ServerSession& server, QWidget* parent = nullptr);

    /// Shows the current server and its access mode, and toggles the bar. The caller adds it to a layout.
    [[nodiscard]] QPushButton* getStatusButton() const { return m_statusButton; }
    void open();
    /// The error from the last connection attempt, or empty.
    [[nodiscard]] QString getErrorMessage() const;

signals:
    /// The bar was closed with no connection established or in progress.
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// The selected profile, or a profile with an empty ID that holds the entered address.
    [[nodiscard]] redis::ServerProfile getSelectedProfile() const;
    [[nodiscard]] Passwords getEnteredPasswords() const;
    /// Reloads the profiles file, and selects the profile with this `id`, if any.
    void reloadProfiles(const QString& id);
    void showSelectedProfile();
    /// Puts `url` in the address field, and selects the saved server with that URL, if any.
    void selectUrl(const QString& url);
    /// Typed passwords and a pending attempt belong to the address that was shown, so both end when it changes.
    void resetLogin();
    void editSelectedProfile();
    void handleProfileEdited(const redis::ServerProfile& before, const redis::ServerProfile& after,
                             const Passwords& entered);
    void connectToSelectedProfile();
    void connectWithPasswords(const Passwords& passwords);
    void promptForPassword(const QString& reason);
    void storePasswords(const redis::ServerProfile& profile, const Passwords& passwords);
    void removePasswords(const redis::ServerProfile& profile);
    void handleConnectionChange();
    void updateServerLabel();
    void showNotice(const QString& notice);
    void showStatus();

    session::ServerSession& m_server;
    QList<redis::ServerProfile> m_profiles;
    /// Keyed by profile ID. Kept in memory until the window closes.
    QHash<QString, Passwords> m_cachedPasswords;
    QPushButton* m_statusButton;
    QComboBox* m_profileSelector;
    QLineEdit* m_address;
    QLineEdit* m_password;
    QLineEdit* m_sentinelPassword;
    QPushButton* m_detailsButton;
    QCheckBox* m_allowWrites;
    QPushButton* m_disconnectButton;
    QLabel* m_error;
    QLabel* m_fileError;
    QLabel* m_notice;
    QLabel* m_notes;
};

} // namespace sluice::ui
