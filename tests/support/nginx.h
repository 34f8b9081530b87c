#pragma once

#include "core/limiter/decision.h"
#include "tests/support/files.h"

namespace sluice::testing {

/// A real nginx on a loopback port, with a fake clock that only the test advances.
class Nginx {
public:
    /// `limits` is inserted into the http block.
    explicit Nginx(const QByteArray& limits);
    ~Nginx();

    /// Returns limit_req's decision at `time`. A delay is visible only in a dry run, because the clock is frozen. A
    /// rejection with a status other than 429 is an Error.
    Outcome sendRequest(Micros time, const QByteArray& path, const QByteArray& header);

private:
    void setClock(Micros time) const;

    TemporaryDirectory m_directory;
    quint16 m_port;
    QProcess m_process;
};

} // namespace sluice::testing
