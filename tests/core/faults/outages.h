#pragma once

#include "tests/support/certificates.h"
#include "tests/support/proxy.h"
#include "tests/support/server.h"

namespace sluice::testing {

constexpr int clientCount = 3000;
/// Adds the keys rlflx:u1, rlflx:u2 and so on, each with the value 3.
void addClientCounters(Server& server);

/// A server with client counters, behind a proxy.
struct ProxiedServer {
    explicit ProxiedServer(bool tls);
    void startServer();
    [[nodiscard]] QString getUrl() const;

    std::optional<Certificates> certificates;
    quint16 port = findFreePort();
    Proxy proxy{port};
    std::unique_ptr<Server> server;
    /// Keeps alive any other object that the outage needs.
    std::shared_ptr<void> outageResource;
};

struct Outage {
    enum class Kind : std::uint8_t { Total, WritesOnly, Timeout, Tls };

    const char* name;
    Kind kind;
    /// A substring of the expected error message.
    const char* cause;
    std::function<void(ProxiedServer&)> begin;
    std::function<void(ProxiedServer&)> end;
};

const std::vector<Outage>& getOutages();

} // namespace sluice::testing
