#include "core/redis/host_resolver.h"

#include <QHostAddress>
#include <QUrl>

#include <array>
#include <mutex>
#include <netdb.h>
#include <thread>

namespace sluice::redis {
namespace {

struct LookupResult {
    int status = EAI_NONAME;
    std::vector<std::string> addresses;
};

/// Must not use Qt, because it may still be running at program exit.
LookupResult resolveName(const std::string& name)
{
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* list = nullptr;
    LookupResult result;
    if (!name.empty())
        result.status = getaddrinfo(name.c_str(), nullptr, &hints, &list);
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> listOwner(list, freeaddrinfo);
    for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
        std::array<char, NI_MAXHOST> text{};
        if (getnameinfo(entry->ai_addr, entry->ai_addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0)
            result.addresses.emplace_back(text.data());
    }
    return result;
}

} // namespace

struct HostResolver::SharedState {
    std::mutex mutex;
    HostResolver* owner = nullptr;
};

HostResolver::HostResolver(const QString& host, Callback callback, QObject* parent)
    : QObject(parent)
    , m_shared(std::make_shared<SharedState>())
    , m_callback(std::move(callback))
{
    if (!QHostAddress(host).isNull()) {
        QMetaObject::invokeMethod(this, [this, host] { m_callback({host}, {}); }, Qt::QueuedConnection);
        return;
    }
    m_shared->owner = this;
    std::thread([shared = m_shared, name = QUrl::toAce(host).toStdString()] {
        const LookupResult result = resolveName(name);
        const std::scoped_lock lock(shared->mutex);
        if (shared->owner == nullptr)
            return;
        QMetaObject::invokeMethod(
            shared->owner,
            [owner = shared->owner, result] {
                QStringList addresses;
                for (const std::string& address : result.addresses)
                    addresses << QString::fromStdString(address);
                owner->m_callback(addresses, QString::fromLocal8Bit(gai_strerror(result.status)).toLower());
            },
            Qt::QueuedConnection);
    }).detach();
}

HostResolver::~HostResolver()
{
    const std::scoped_lock lock(m_shared->mutex);
    m_shared->owner = nullptr;
}

} // namespace sluice::redis
