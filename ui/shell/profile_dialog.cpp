#include "ui/shell/profile_dialog.h"

#include "core/base/input_error.h"
#include "core/session/server_session.h"
#include "core/storage/versioned_json.h"
#include "ui/common/icons.h"
#include "ui/common/widgets.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMessageBox>

namespace sluice::ui {

using PasswordStorage = redis::ServerProfile::PasswordSource;

QString getProfilesPath()
{
    return storage::getSettingsPath("servers.json");
}

ProfileDialog::ProfileDialog(redis::ServerProfile profile, const Passwords& passwords, QWidget* parent)
    : QDialog(parent)
    , m_profile(std::move(profile))
    , m_name(assignNames(new QLineEdit(m_profile.name), "profileName", tr("Name")))
    , m_colour(assignNames(new QComboBox, "profileColour", tr("Colour tag")))
    , m_passwordStorage(assignNames(new QComboBox, "profileKeeping", tr("Password storage")))
    , m_form(new EndpointForm)
    , m_url(assignNames(new QLineEdit, "profileUrl", tr("URL")))
    , m_error(makeParagraph("profileError", LabelStyle::Error))
{
    setWindowTitle(m_profile.id.isEmpty() ? tr("New server") : tr("Edit server"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_name->setPlaceholderText(tr("Required to save, e.g. “production”"));
    m_name->setMaxLength(60);
    m_colour->addItem(tr("No colour"));
    const QStringList colourNames{tr("Red"), tr("Amber"), tr("Green"), tr("Blue"), tr("Purple")};
    for (const QString& colour : redis::getProfileColours())
        m_colour->addItem(tagIcon(colour), colourNames.at(m_colour->count() - 1), colour);
    m_passwordStorage->addItems({tr("No password"), tr("Ask each time Sluice starts"), tr("Store in the keychain")});
    m_url->setReadOnly(true);
    m_url->setToolTip(tr("URL for the --redis command-line option"));

    QPushButton* deleteButton = makePushButton(tr("Delete…"), "profileDelete");
    QPushButton* cancel = makePushButton(tr("Cancel"), "profileCancel");
    QPushButton* save = makePushButton(tr("Save"), "profileSave");
    QPushButton* connectButton = makePushButton(tr("Connect"), "profileConnect");
    connectButton->setProperty("primary", true);

    auto* heading = new QHBoxLayout;
    heading->addWidget(makeLabel(tr("Name"), LabelStyle::Strong));
    heading->addWidget(m_name, 1);
    heading->addWidget(m_colour);
    auto* preview = new QHBoxLayout;
    preview->addWidget(makeLabel(tr("URL"), LabelStyle::Secondary));
    preview->addWidget(m_url, 1);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(deleteButton);
    buttons->addStretch();
    for (QPushButton* button : {cancel, save, connectButton})
        buttons->addWidget(button);
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addLayout(heading);
    layout->addWidget(m_form);
    layout->addLayout(preview);
    layout->addWidget(m_error);
    layout->addLayout(buttons);
    m_form->addLoginRow(tr("Password storage"), m_passwordStorage);
    deleteButton->setHidden(m_profile.id.isEmpty());
    connectButton->setDefault(true);

    connect(m_form, &EndpointForm::edited, this, &ProfileDialog::updateUrlPreview);
    connect(deleteButton, &QPushButton::clicked, this, &ProfileDialog::confirmRemoval);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(save, &QPushButton::clicked, this, [this] { acceptProfile(false); });
    connect(connectButton, &QPushButton::clicked, this, [this] { acceptProfile(true); });
    populateFields(passwords);
}

void ProfileDialog::populateFields(const Passwords& passwords)
{
    m_colour->setCurrentIndex(static_cast<int>(redis::getProfileColours().indexOf(m_profile.colour)) + 1);
    m_passwordStorage->setCurrentIndex(static_cast<int>(m_profile.passwordSource));
    try {
        if (m_profile.url.trimmed().isEmpty())
            return;
        const redis::Endpoint endpoint = passwords.applyTo(redis::Endpoint::parseWithoutEnvironment(m_profile.url));
        m_form->setEndpoint(endpoint);
        m_initialScope = endpoint.getCredentialScope();
        m_initialPasswords = m_form->getPasswords();
        updateUrlPreview();
    } catch (const InputError& error) {
        setTextOrHide(m_error, QString::fromUtf8(error.what()));
    }
}

void ProfileDialog::updateUrlPreview()
{
    if (!m_form->getPasswords().isEmpty()
        && m_passwordStorage->currentIndex() == static_cast<int>(PasswordStorage::None))
        m_passwordStorage->setCurrentIndex(static_cast<int>(PasswordStorage::Keychain));
    setTextOrHide(m_error, {});
    try {
        updatePasswordScope();
        m_url->setText(m_form->buildUrl());
        m_url->setCursorPosition(0);
    } catch (const InputError&) {
        // Do not report an error for incomplete input while the user is typing.
        m_url->clear();
    }
}

void ProfileDialog::updatePasswordScope()
{
    const bool unchanged =
        redis::Endpoint::parseWithoutEnvironment(m_form->buildUrl()).getCredentialScope() == m_initialScope;
    m_form->showPasswordsAsStored(unchanged && m_profile.passwordSource == PasswordStorage::Keychain);
    if (!unchanged)
        m_form->clearPasswords(std::exchange(m_initialPasswords, {}));
}

void ProfileDialog::acceptProfile(bool connectNow)
{
    m_form->expandPastedUrl();
    try {
        redis::ServerProfile profile{m_profile.id, m_name->text().simplified(), m_colour->currentData().toString(),
                                     m_form->buildUrl(),
                                     static_cast<PasswordStorage>(m_passwordStorage->currentIndex())};
        if (!connectNow || !profile.name.isEmpty() || !profile.id.isEmpty())
            profile = redis::saveProfile(getProfilesPath(), profile);
        accept();
        emit profileAccepted(profile, m_form->getPasswords(), connectNow);
    } catch (const InputError& error) {
        setTextOrHide(m_error, QString::fromUtf8(error.what()));
    }
}

void ProfileDialog::confirmRemoval()
{
    auto* messageBox = new QMessageBox(QMessageBox::NoIcon, tr("Delete this server?"), {}, QMessageBox::Cancel, this);
    messageBox->setTextFormat(Qt::PlainText);
    messageBox->setText(tr("The profile “%1” and its passwords will be deleted.").arg(m_profile.name));
    QPushButton* confirm = messageBox->addButton(tr("Delete"), QMessageBox::DestructiveRole);
    confirm->setObjectName("confirmDelete");
    messageBox->setDefaultButton(QMessageBox::Cancel);
    messageBox->setAttribute(Qt::WA_DeleteOnClose);
    connect(confirm, &QPushButton::clicked, this, [this] {
        try {
            redis::removeProfile(getProfilesPath(), m_profile.id);
            accept();
            emit profileRemoved();
        } catch (const InputError& error) {
            setTextOrHide(m_error, QString::fromUtf8(error.what()));
        }
    });
    messageBox->open();
}

} // namespace sluice::ui
