#pragma once

#include "core/redis/server_profile.h"
#include "ui/shell/endpoint_form.h"

#include <QDialog>

class QLabel;

namespace sluice::ui {

/// Path of the file that stores the server profiles.
QString getProfilesPath();

/// Edits one server profile, then saves it, connects to it, or both.
class ProfileDialog : public QDialog {
    Q_OBJECT
public:
    /// A `profile` with an empty ID is new. `passwords` are those that the user has already entered.
    ProfileDialog(redis::ServerProfile profile, const Passwords& passwords, QWidget* parent);

signals:
    /// `profile` has been saved, unless its ID is empty.
    void profileAccepted(const sluice::redis::ServerProfile& profile, const sluice::ui::Passwords& passwords,
                         bool connectNow);
    void profileRemoved();

private:
    void populateFields(const Passwords& passwords);
    void updateUrlPreview();
    /// Discards the initial passwords once the form describes another endpoint. Throws InputError.
    void updatePasswordScope();
    void acceptProfile(bool connectNow);
    void confirmRemoval();

    redis::ServerProfile m_profile;
    QString m_initialScope;
    Passwords m_initialPasswords;
    QLineEdit* m_name;
    QComboBox* m_colour;
    QComboBox* m_passwordStorage;
    EndpointForm* m_form;
    QLineEdit* m_url;
    QLabel* m_error;
};

} // namespace sluice::ui
