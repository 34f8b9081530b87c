#include "core/redis/tls.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <QFile>
#include <QSslKey>

namespace sluice::redis {
namespace {

QByteArray readPem(const QString& path)
{
    constexpr qint64 maxBytes = qint64{4} << 20;
    QFile file(path);
    if (!file.open(QFile::ReadOnly))
        throw InputError(formatMessage("cannot read %1: %2", sanitizeText(path.toStdString()),
                                       file.errorString().toLower().toStdString()));
    return file.read(maxBytes);
}

QList<QSslCertificate> readCertificates(const QString& path)
{
    QList<QSslCertificate> certificates = QSslCertificate::fromData(readPem(path));
    if (certificates.isEmpty())
        throw InputError(formatMessage("%1 contains no PEM certificate", sanitizeText(path.toStdString())));
    return certificates;
}

QSslKey readPrivateKey(const QString& path)
{
    const QByteArray pem = readPem(path);
    if (pem.contains("ENCRYPTED"))
        throw InputError(
            formatMessage("the private key in %1 is encrypted. Create a decrypted copy: openssl pkey -in KEY -out COPY",
                          sanitizeText(path.toStdString())));
    for (const QSsl::KeyAlgorithm algorithm : {QSsl::Rsa, QSsl::Ec}) {
        if (QSslKey key(pem, algorithm); !key.isNull())
            return key;
    }
    throw InputError(
        formatMessage("%1 contains no RSA or EC private key in PEM format", sanitizeText(path.toStdString())));
}

} // namespace

QSslConfiguration loadTlsConfiguration(const TlsOptions& tls)
{
    if (!QSslSocket::supportsSsl())
        throw InputError(formatMessage("Qt's TLS plugin, or the OpenSSL library that it needs, is not installed"));
    QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
    configuration.setPeerVerifyMode(tls.verify ? QSslSocket::VerifyPeer : QSslSocket::VerifyNone);
    if (!tls.caCertificatePath.isEmpty())
        configuration.setCaCertificates(readCertificates(tls.caCertificatePath));
    if (!tls.certificatePath.isEmpty()) {
        configuration.setLocalCertificateChain(readCertificates(tls.certificatePath));
        configuration.setPrivateKey(readPrivateKey(tls.keyPath.isEmpty() ? tls.certificatePath : tls.keyPath));
    }
    return configuration;
}

QString formatCertificateError(const QList<QSslError>& errors, const QString& name)
{
    // Report trust errors first: the names in an untrusted certificate are meaningless.
    for (const QSslError& error : errors) {
        if (error.error() == QSslError::CertificateExpired || error.error() == QSslError::CertificateNotYetValid)
            return error.errorString();
        if (error.error() != QSslError::HostNameMismatch)
            return QObject::tr("it is not trusted. %1. For a private CA, set ca=FILE to the CA certificate")
                .arg(error.errorString());
    }
    const QSslCertificate certificate = errors.value(0).certificate();
    QStringList names = certificate.subjectAlternativeNames().values();
    if (names.isEmpty())
        names = certificate.subjectInfo(QSslCertificate::CommonName);
    return QObject::tr("it is issued for %1, not %2. When using a tunnel, set name=HOST to the server's host name")
        .arg(QString::fromStdString(quoteText(names.join(", ").toStdString())),
             QString::fromStdString(quoteText(name.toStdString())));
}

} // namespace sluice::redis
