#pragma once

#include "core/redis/endpoint.h"

#include <QSslConfiguration>

namespace sluice::redis {

/// Reads the files in `tls`. Throws InputError, whose message is a clause that follows a colon.
QSslConfiguration loadTlsConfiguration(const TlsOptions& tls);

/// Explains why the certificate of the server `name` was rejected, and how to fix it.
QString formatCertificateError(const QList<QSslError>& errors, const QString& name);

} // namespace sluice::redis
