#include "tests/support/certificates.h"

namespace sluice::testing {
namespace {

void runOpenssl(const QStringList& arguments)
{
    if (const ProcessResult result = runProgram("openssl", arguments); result.exitCode != 0)
        qFatal("openssl failed: %s", qPrintable(result.errorOutput));
}

} // namespace

void Certificates::issueCertificate(const QString& name, Signer signer, const QString& keyType) const
{
    QStringList arguments{"req", "-x509", "-nodes", "-days", "2", "-newkey", keyType, "-subj", "/CN=" + name};
    arguments << "-keyout" << filePath(name + ".key") << "-out" << filePath(name + ".pem");
    if (keyType == "ec")
        arguments << "-pkeyopt" << "ec_paramgen_curve:prime256v1";
    if (signer == Signer::Ca)
        arguments << "-CA" << filePath("ca.pem") << "-CAkey" << filePath("ca.key") << "-addext"
                  << "subjectAltName=DNS:" + name;
    runOpenssl(arguments);
}

void Certificates::issueExpiredCertificate(const QString& name) const
{
    issueCertificate(name, Signer::Self);
    runOpenssl({"x509", "-clrext", "-in", filePath(name + ".pem"), "-CA", filePath("ca.pem"), "-CAkey",
                filePath("ca.key"), "-days", "0", "-out", filePath(name + ".pem")});
}

QStringList Certificates::getTlsSettings(quint16 port, const QString& name) const
{
    return {"--tls-port",         QString::number(port),
            "--tls-cert-file",    filePath(name + ".pem"),
            "--tls-key-file",     filePath(name + ".key"),
            "--tls-ca-cert-file", filePath("ca.pem"),
            "--tls-auth-clients", "no"};
}

} // namespace sluice::testing
