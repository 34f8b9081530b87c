#pragma once

#include "tests/support/files.h"

namespace sluice::testing {

/// A directory of NAME.pem and NAME.key files. It initially contains those of the CA, named "ca".
class Certificates : public TemporaryDirectory {
public:
    enum class Signer : std::uint8_t { Ca, Self };

    Certificates() { issueCertificate("ca", Signer::Self); }

    void issueCertificate(const QString& name, Signer signer = Signer::Ca, const QString& keyType = "ec") const;
    void issueExpiredCertificate(const QString& name) const;
    /// The redis-server arguments to accept TLS on `port` with the certificate `name`.
    [[nodiscard]] QStringList getTlsSettings(quint16 port, const QString& name) const;
};

} // namespace sluice::testing
