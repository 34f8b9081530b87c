#pragma once

#include "core/redis/endpoint.h"
#include "ui/shell/keychain.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace sluice::ui {

/// A field for each part of a server's URL.
class EndpointForm : public QWidget {
    Q_OBJECT
public:
    explicit EndpointForm(QWidget* parent = nullptr);

    void setEndpoint(const redis::Endpoint& endpoint);
    /// If the address field contains a URL, distributes its parts over the fields.
    void expandPastedUrl();
    /// Returns the URL without passwords. Throws InputError.
    [[nodiscard]] QString buildUrl() const;
    [[nodiscard]] Passwords getPasswords() const;
    /// Shows a placeholder indicating that an empty password field keeps the stored password.
    void showPasswordsAsStored(bool stored);
    /// Clears each password field that still holds its value in `stale`.
    void clearPasswords(const Passwords& stale);
    /// Adds a row under the passwords.
    void addLoginRow(const QString& caption, QWidget* field);

signals:
    void edited();

private:
    enum class Kind : std::uint8_t { Server, Sentinel, Socket };

    [[nodiscard]] Kind getKind() const;
    QLineEdit* addField(QFormLayout* form, const QString& caption, const QString& name, const QString& placeholder);
    QLineEdit* addFileField(const QString& caption, const QString& name, const QString& placeholder);
    void updateRows();

    QFormLayout* m_connectionForm = nullptr;
    QFormLayout* m_loginForm = nullptr;
    QFormLayout* m_tlsForm = nullptr;
    QComboBox* m_kind;
    QCheckBox* m_tls;
    QCheckBox* m_verify;
    QLineEdit* m_address = nullptr;
    QLineEdit* m_service = nullptr;
    QLineEdit* m_database = nullptr;
    QLineEdit* m_addressMap = nullptr;
    QLineEdit* m_user = nullptr;
    QLineEdit* m_password = nullptr;
    QLineEdit* m_sentinelUser = nullptr;
    QLineEdit* m_sentinelPassword = nullptr;
    QLineEdit* m_serverName = nullptr;
    QLineEdit* m_caCertificate = nullptr;
    QLineEdit* m_clientCertificate = nullptr;
    QLineEdit* m_clientKey = nullptr;
};

} // namespace sluice::ui
