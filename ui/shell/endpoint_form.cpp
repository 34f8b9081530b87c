#include "ui/shell/endpoint_form.h"

#include "core/base/input_error.h"
#include "ui/common/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace sluice::ui {
namespace {

QFormLayout* addCard(QBoxLayout* column, const QString& title)
{
    auto* card = new QFrame;
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(10);
    QVBoxLayout* layout = makeCardLayout(card, 12);
    layout->addWidget(makeLabel(title, LabelStyle::Strong));
    layout->addLayout(form);
    layout->addStretch();
    column->addWidget(card);
    return form;
}

void addRow(QFormLayout* form, const QString& caption, QWidget* field)
{
    // One width, so that the fields of all cards line up.
    QLabel* text = makeLabel(caption, LabelStyle::Secondary);
    text->setMinimumWidth(text->fontMetrics().horizontalAdvance(EndpointForm::tr("Sentinel password")));
    form->addRow(text, field);
}

} // namespace

EndpointForm::EndpointForm(QWidget* parent)
    : QWidget(parent)
    , m_kind(assignNames(new QComboBox, "endpointKind", tr("Server type")))
    , m_tls(assignNames(new QCheckBox(tr("Use TLS")), "endpointTls", tr("Use TLS")))
    , m_verify(assignNames(new QCheckBox(tr("Verify the server's certificate")), "endpointVerify", tr("Verify")))
{
    auto* columns = new QHBoxLayout(this);
    auto* left = new QVBoxLayout;
    auto* right = new QVBoxLayout;
    columns->setContentsMargins({});
    columns->addLayout(left, 1);
    columns->addLayout(right, 1);

    m_connectionForm = addCard(left, tr("Connection"));
    m_kind->addItems({tr("Standalone server or cluster node"), tr("Sentinel"), tr("Unix socket")});
    addRow(m_connectionForm, tr("Type"), m_kind);
    m_address = addField(m_connectionForm, tr("Address"), "endpointAddress", {});
    m_service = addField(m_connectionForm, tr("Service"), "endpointService", "mymaster");
    m_database = addField(m_connectionForm, tr("Database"), "endpointDatabase", "0");
    m_database->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,9}"), this));
    m_addressMap = addField(m_connectionForm, tr("Address map"), "endpointMap", "10.0.0.1:6379=localhost:7001, …");
    m_addressMap->setToolTip(tr("For NAT and tunnels: maps each address that a node announces to a reachable address"));

    m_loginForm = addCard(left, tr("Authentication"));
    m_user = addField(m_loginForm, tr("User"), "endpointUser", "default");
    m_password = addField(m_loginForm, tr("Password"), "endpointPassword", {});
    m_sentinelUser = addField(m_loginForm, tr("Sentinel user"), "endpointSentinelUser", "default");
    m_sentinelPassword = addField(m_loginForm, tr("Sentinel password"), "endpointSentinelPassword", {});
    for (QLineEdit* passwordField : {m_password, m_sentinelPassword})
        passwordField->setEchoMode(QLineEdit::Password);

    m_tlsForm = addCard(right, tr("Encryption"));
    m_verify->setChecked(true);
    m_tlsForm->addRow(m_tls);
    m_tlsForm->addRow(m_verify);
    m_serverName = addField(m_tlsForm, tr("Server name"), "endpointServerName", tr("Default: the address's host"));
    m_caCertificate = addFileField(tr("CA certificate"), "endpointAuthority", tr("Default: system CA store"));
    m_clientCertificate = addFileField(tr("Client certificate"), "endpointCertificate", tr("None"));
    m_clientKey = addFileField(tr("Client key"), "endpointKey", tr("Default: the certificate file"));
    QLabel* help = makeParagraph("endpointTlsHelp", LabelStyle::Secondary);
    help->setText(tr("For an SSH tunnel or a forwarded port, set Server name to the server's real host name. Set CA "
                     "certificate if a private CA signed the server's certificate. Files must be PEM."));
    m_tlsForm->addRow(help);
    setStyleSheet("QLineEdit:disabled { background: transparent; border-style: dashed; }");

    connect(m_kind, &QComboBox::currentIndexChanged, this, &EndpointForm::updateRows);
    connect(m_tls, &QCheckBox::toggled, this, &EndpointForm::updateRows);
    connect(m_verify, &QCheckBox::toggled, this, &EndpointForm::edited);
    connect(m_address, &QLineEdit::editingFinished, this, &EndpointForm::expandPastedUrl);
    updateRows();
}

QLineEdit* EndpointForm::addField(QFormLayout* form, const QString& caption, const QString& name,
                                  const QString& placeholder)
{
    auto* field = assignNames(new QLineEdit, name, caption);
    field->setPlaceholderText(placeholder);
    field->setMinimumWidth(fontMetrics().averageCharWidth() * 38);
    addRow(form, caption, field);
    connect(field, &QLineEdit::textChanged, this, &EndpointForm::edited);
    return field;
}

QLineEdit* EndpointForm::addFileField(const QString& caption, const QString& name, const QString& placeholder)
{
    auto* field = assignNames(new QLineEdit, name, caption);
    QPushButton* browseButton = makePushButton(tr("Browse…"), name + "Choose");
    field->setPlaceholderText(placeholder);
    browseButton->setAutoDefault(false);
    auto* container = new QWidget;
    auto* row = new QHBoxLayout(container);
    row->setContentsMargins({});
    row->addWidget(field, 1);
    row->addWidget(browseButton);
    addRow(m_tlsForm, caption, container);
    connect(field, &QLineEdit::textChanged, this, &EndpointForm::edited);
    connect(browseButton, &QPushButton::clicked, this, [this, field, caption] {
        const QString path = QFileDialog::getOpenFileName(this, caption, field->text(),
                                                          tr("PEM files (*.pem *.crt *.cer *.key);;All files (*)"));
        if (!path.isEmpty())
            field->setText(path);
    });
    return field;
}

void EndpointForm::addLoginRow(const QString& caption, QWidget* field)
{
    addRow(m_loginForm, caption, field);
    setTabOrder(m_sentinelPassword, field);
}

void EndpointForm::showPasswordsAsStored(bool stored)
{
    for (QLineEdit* passwordField : {m_password, m_sentinelPassword})
        passwordField->setPlaceholderText(stored ? tr("Unchanged") : QString());
}

void EndpointForm::clearPasswords(const Passwords& stale)
{
    for (const auto& [field, password] : {std::pair(m_password, stale.server), {m_sentinelPassword, stale.sentinel}}) {
        if (!password.isEmpty() && field->text() == password)
            field->clear();
    }
}

EndpointForm::Kind EndpointForm::getKind() const
{
    return static_cast<Kind>(m_kind->currentIndex());
}

void EndpointForm::updateRows()
{
    const QStringList placeholders{tr("host:6379, or paste a URL"), "one:26379, two:26379", "/run/redis/redis.sock"};
    m_address->setPlaceholderText(placeholders.at(m_kind->currentIndex()));
    m_connectionForm->setRowVisible(m_service, getKind() == Kind::Sentinel);
    m_connectionForm->setRowVisible(m_addressMap, getKind() != Kind::Socket);
    for (QLineEdit* field : {m_sentinelUser, m_sentinelPassword})
        m_loginForm->setRowVisible(field, getKind() == Kind::Sentinel);
    m_tls->setEnabled(getKind() != Kind::Socket);
    for (QWidget* field :
         std::initializer_list<QWidget*>{m_verify, m_serverName, m_caCertificate->parentWidget(),
                                         m_clientCertificate->parentWidget(), m_clientKey->parentWidget()})
        field->setEnabled(m_tls->isEnabled() && m_tls->isChecked());
    emit edited();
}

void EndpointForm::expandPastedUrl()
{
    try {
        if (m_address->text().contains("://"))
            setEndpoint(redis::Endpoint::parseWithoutEnvironment(m_address->text()));
    } catch (const InputError&) {
        // Keep the text; buildUrl() reports the error.
        return;
    }
}

void EndpointForm::setEndpoint(const redis::Endpoint& endpoint)
{
    const Kind serverKind = endpoint.usesSentinel() ? Kind::Sentinel
        : endpoint.socketPath.isEmpty()             ? Kind::Server
                                                    : Kind::Socket;
    m_kind->setCurrentIndex(static_cast<int>(serverKind));
    m_address->setText(endpoint.usesSentinel() ? endpoint.sentinels.formatAddresses() : endpoint.getDisplayAddress());
    m_service->setText(endpoint.sentinels.service);
    m_database->setText(endpoint.database == 0 ? QString() : QString::number(endpoint.database));
    m_addressMap->setText(endpoint.map.toString());
    m_user->setText(QString::fromUtf8(endpoint.user));
    m_password->setText(QString::fromUtf8(endpoint.password));
    m_sentinelUser->setText(QString::fromUtf8(endpoint.sentinels.user));
    m_sentinelPassword->setText(QString::fromUtf8(endpoint.sentinels.password));
    m_tls->setChecked(endpoint.tls.enabled);
    m_verify->setChecked(endpoint.tls.verify);
    m_serverName->setText(endpoint.tls.serverName);
    m_caCertificate->setText(endpoint.tls.caCertificatePath);
    m_clientCertificate->setText(endpoint.tls.certificatePath);
    m_clientKey->setText(endpoint.tls.keyPath);
    for (QLineEdit* field : {m_address, m_addressMap})
        field->setCursorPosition(0);
}

QString EndpointForm::buildUrl() const
{
    const QString address = m_address->text().trimmed();
    if (address.contains("://"))
        return redis::Endpoint::parseWithoutEnvironment(address).toUrl();

    redis::Endpoint endpoint{.database = m_database->text().toInt(), .user = m_user->text().trimmed().toUtf8()};
    if (getKind() == Kind::Sentinel) {
        endpoint.sentinels = {redis::SentinelOptions::parseAddresses(address), m_service->text().trimmed(),
                              m_sentinelUser->text().trimmed().toUtf8()};
    } else if (getKind() == Kind::Socket) {
        if (!address.startsWith('/'))
            throw InputError(tr("The socket path must be absolute, such as /run/redis/redis.sock.").toStdString());
        endpoint.socketPath = address;
    } else if (const auto server = redis::ServerAddress::parse(address, endpoint.port)) {
        endpoint = endpoint.withAddress(*server);
    } else {
        throw InputError(tr("The address must be a host with an optional port from 1 to 65535, such as localhost:6379.")
                             .toStdString());
    }
    if (getKind() != Kind::Socket)
        endpoint.map = redis::AddressMap::parse(m_addressMap->text());
    if (m_tls->isChecked())
        endpoint.tls = {true,
                        m_verify->isChecked(),
                        m_caCertificate->text(),
                        m_clientCertificate->text(),
                        m_clientKey->text(),
                        m_serverName->text().trimmed()};
    // Parse the result, so that it is validated like a URL entered directly.
    return redis::Endpoint::parseWithoutEnvironment(endpoint.toUrl()).toUrl();
}

Passwords EndpointForm::getPasswords() const
{
    return {m_password->text(), getKind() == Kind::Sentinel ? m_sentinelPassword->text() : QString()};
}

} // namespace sluice::ui
