#include "ui/shell/keychain.h"

#ifndef SLUICE_NO_KEYCHAIN
#include <qt6keychain/keychain.h>
#endif

#include <QJsonDocument>
#include <QJsonObject>
#include <QTimer>

namespace sluice::ui {

redis::Endpoint Passwords::applyTo(redis::Endpoint endpoint) const
{
    if (!server.isEmpty())
        endpoint.password = server.toUtf8();
    if (!sentinel.isEmpty())
        endpoint.sentinels.password = sentinel.toUtf8();
    return endpoint;
}

#ifdef SLUICE_NO_KEYCHAIN

void readFromKeychain(const QString&, QObject* context,
                      const std::function<void(const Passwords&, const QString&)>& callback)
{
    QTimer::singleShot(0, context, [callback] { callback({}, QObject::tr("this build has no keychain support")); });
}

void saveInKeychain(const QString& id, const Passwords&, QObject* context,
                    const std::function<void(const QString&)>& callback)
{
    readFromKeychain(id, context,
                     [callback](const Passwords&, const QString& errorMessage) { callback(errorMessage); });
}

void removeFromKeychain(const QString& id, QObject* context, const std::function<void(const QString&)>& callback)
{
    readFromKeychain(id, context,
                     [callback](const Passwords&, const QString& errorMessage) { callback(errorMessage); });
}

#else

namespace {

/// The job deletes itself when it finishes.
template <class Job> Job* createJob(const QString& id)
{
    auto* job = new Job("Sluice");
    job->setKey(id);
    return job;
}

QString getJobError(const QKeychain::Job& job)
{
    if (job.error() == QKeychain::NoError)
        return {};
    // QtKeychain reports only "Unknown error" when no keyring service is running.
    return job.errorString().isEmpty() || job.errorString() == "Unknown error"
        ? QObject::tr("no keychain service responded")
        : job.errorString();
}

Passwords parsePasswords(const QKeychain::ReadPasswordJob& job)
{
    const QJsonObject stored = QJsonDocument::fromJson(job.textData().toUtf8()).object();
    return {stored["server"].toString(), stored["sentinel"].toString()};
}

} // namespace

void readFromKeychain(const QString& id, QObject* context,
                      const std::function<void(const Passwords&, const QString&)>& callback)
{
    auto* job = createJob<QKeychain::ReadPasswordJob>(id);
    QObject::connect(job, &QKeychain::Job::finished, context,
                     [job, callback] { callback(parsePasswords(*job), getJobError(*job)); });
    job->start();
}

void saveInKeychain(const QString& id, const Passwords& passwords, QObject* context,
                    const std::function<void(const QString&)>& callback)
{
    auto* readJob = createJob<QKeychain::ReadPasswordJob>(id);
    QObject::connect(readJob, &QKeychain::Job::finished, context, [=] {
        // Overwriting an unreadable entry would lose any stored password that `passwords` leaves empty.
        if (readJob->error() != QKeychain::NoError && readJob->error() != QKeychain::EntryNotFound) {
            callback(getJobError(*readJob));
            return;
        }
        const Passwords merged = passwords.fillEmptyFrom(parsePasswords(*readJob));
        const QJsonObject stored{{"server", merged.server}, {"sentinel", merged.sentinel}};
        auto* job = createJob<QKeychain::WritePasswordJob>(id);
        job->setTextData(QString::fromUtf8(QJsonDocument(stored).toJson(QJsonDocument::Compact)));
        QObject::connect(job, &QKeychain::Job::finished, context, [job, callback] { callback(getJobError(*job)); });
        job->start();
    });
    readJob->start();
}

void removeFromKeychain(const QString& id, QObject* context, const std::function<void(const QString&)>& callback)
{
    auto* job = createJob<QKeychain::DeletePasswordJob>(id);
    QObject::connect(job, &QKeychain::Job::finished, context, [job, callback] {
        callback(job->error() == QKeychain::EntryNotFound ? QString() : getJobError(*job));
    });
    job->start();
}

#endif

} // namespace sluice::ui
