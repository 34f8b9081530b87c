#include "tests/support/nginx.h"

#include "core/base/text.h"
#include "tests/support/server.h"

#include <QStandardPaths>
#include <QTcpSocket>

#include <filesystem>

namespace sluice::testing {
namespace {

constexpr std::string_view configuration = R"(daemon off;
master_process off;
user root root; # never switched to, but conda's build looks up a default group that Debian lacks
pid nginx.pid;
env FAKETIME_TIMESTAMP_FILE; env FAKETIME_NO_CACHE; env FAKETIME_DONT_FAKE_MONOTONIC;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
%1
    server {
        listen %2;
        add_header Limit-Req $limit_req_status always;
        location / { empty_gif; }
    }
}
)";

} // namespace

Nginx::Nginx(const QByteArray& limits)
    : m_port(findFreePort())
{
    const QString file =
        m_directory.writeFile("nginx.conf",
                              QByteArray::fromStdString(formatMessage(configuration, limits.toStdString(),
                                                                      formatLoopback(m_port).toStdString())));
    setClock(day);
    QProcessEnvironment environment;
    environment.insert("LD_PRELOAD", runProgram("faketime", {"-f", "+0", "printenv", "LD_PRELOAD"}).output.trimmed());
    environment.insert("FAKETIME_TIMESTAMP_FILE", m_directory.filePath("clock"));
    environment.insert("FAKETIME_NO_CACHE", "1");
    environment.insert("FAKETIME_DONT_FAKE_MONOTONIC", "0");
    environment.insert("TZ", "UTC");
    m_process.setProcessEnvironment(environment);
    const QString program = QStandardPaths::findExecutable("nginx");
    m_process.start(program.isEmpty() ? "/usr/sbin/nginx" : program,
                    {"-p", m_directory.path(), "-c", file, "-e", "stderr"});
    waitUntil([this] {
        if (m_process.state() == QProcess::NotRunning)
            qFatal("nginx did not start: %s", m_process.readAllStandardError().constData());
        return QFile::exists(m_directory.filePath("nginx.pid"));
    });
}

Nginx::~Nginx()
{
    m_process.kill();
    m_process.waitForFinished();
}

void Nginx::setClock(Micros time) const
{
    // Rename atomically, so that nginx never reads a partial file.
    const QString next =
        m_directory.writeFile("next", QByteArray::fromStdString(formatUtcDate(time) + " " + formatUtcTime(time)));
    std::filesystem::rename(next.toStdString(), m_directory.filePath("clock").toStdString());
}

Outcome Nginx::sendRequest(Micros time, const QByteArray& path, const QByteArray& header)
{
    setClock(time);
    QTcpSocket socket;
    socket.connectToHost(QHostAddress::LocalHost, m_port);
    socket.write("GET " + path + " HTTP/1.0\r\n" + header + "\r\n\r\n");
    waitUntil([&] { return socket.state() == QAbstractSocket::UnconnectedState; });
    const QByteArray response = socket.readAll();
    if (response.startsWith("HTTP/1.1 429") || response.contains("Limit-Req: REJECTED_DRY_RUN"))
        return Outcome::Reject;
    if (response.contains("Limit-Req: DELAYED"))
        return Outcome::Delay;
    return response.startsWith("HTTP/1.1 200") ? Outcome::Allow : Outcome::Error;
}

} // namespace sluice::testing
