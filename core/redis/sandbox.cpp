#include "core/redis/sandbox.h"

#include <QDir>

#include <csignal>
#include <unistd.h>
#ifdef Q_OS_LINUX
#include <sys/prctl.h>
#endif

namespace sluice::redis {

Sandbox::Sandbox(QObject* parent)
    : QObject(parent)
    , m_directory(QDir::temp().filePath("sluice-XXXXXX"))
{
    m_server.setProcessChannelMode(QProcess::MergedChannels);
#ifdef Q_OS_LINUX
    m_server.setChildProcessModifier([parentId = getpid()] {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parentId)
            _exit(1);
    });
#endif
    connect(&m_server, &QProcess::readyRead, this, &Sandbox::readLog);
    connect(&m_server, &QProcess::finished, this, [this] {
        emit failed(tr("The sandbox has exited. Its last log message was: %1").arg(QString::fromUtf8(m_lastLogLine)));
    });
    connect(&m_server, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            emit failed(
                tr("Cannot start redis-server. Install it, or put it on the PATH. Simulation works without it."));
    });
}

Sandbox::~Sandbox()
{
    m_server.disconnect(this);
    m_server.kill();
    m_server.waitForFinished();
}

void Sandbox::start(const QStringList& settings, const QString& configFile)
{
    if (!m_directory.isValid()) {
        emit failed(tr("Cannot create a directory for the sandbox: %1").arg(m_directory.errorString()));
        return;
    }
    const QStringList isolationArguments{"--port",           "0",   "--unixsocket", getEndpoint().socketPath,
                                         "--unixsocketperm", "700", "--dir",        m_directory.path(),
                                         "--save",           ""};
    m_server.start("redis-server",
                   (configFile.isEmpty() ? QStringList() : QStringList(configFile)) + isolationArguments + settings);
}

Endpoint Sandbox::getEndpoint() const
{
    return {.socketPath = m_directory.filePath("redis.sock")};
}

void Sandbox::readLog()
{
    while (m_server.canReadLine()) {
        m_lastLogLine = m_server.readLine().trimmed();
        const QByteArray line = m_lastLogLine.toLower();
        if (line.contains("ready to accept connections") && (line.contains(" at ") || line.contains("unix")))
            emit started();
    }
}

} // namespace sluice::redis
