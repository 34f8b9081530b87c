#include "tests/support/files.h"

#include "tests/support/server.h"

#include <QFile>
#include <QJsonDocument>

namespace sluice::testing {

QString getDataPath(const QString& name)
{
    return SLUICE_SOURCE_DIR "/tests/data/" + name;
}

QString getSamplePath(const QString& name)
{
    return SLUICE_SOURCE_DIR "/../shared/traffic/" + name;
}

QString getDocPath(const QString& name)
{
    return SLUICE_SOURCE_DIR "/docs/" + name;
}

QString getProgramPath(const QString& name)
{
    return SLUICE_BIN_DIR "/" + name;
}

QByteArray readFileContents(const QString& path)
{
    QFile file(path);
    if (!file.open(QFile::ReadOnly))
        qFatal("Cannot read %s", qPrintable(path));
    return file.readAll();
}

QString TemporaryDirectory::writeFile(const QString& name, const QByteArray& contents) const
{
    QFile file(filePath(name));
    if (!file.open(QFile::WriteOnly) || file.write(contents) != contents.size())
        qFatal("Cannot write %s", qPrintable(file.fileName()));
    return file.fileName();
}

ProcessResult runProgram(const QString& program, const QStringList& arguments, const QByteArray& input)
{
    QProcess process;
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    waitUntil([&] { return process.state() == QProcess::NotRunning; });
    const bool exited = process.error() == QProcess::UnknownError;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
            QString::fromUtf8(process.readAllStandardError())};
}

ProcessResult runCli(const QStringList& arguments, const QByteArray& input)
{
    return runProgram(getProgramPath("sluice-cli"), arguments, input);
}

QJsonObject runCliAsJson(const QStringList& arguments, const QByteArray& input)
{
    return QJsonDocument::fromJson(runCli(arguments + QStringList("--json"), input).output).object();
}

} // namespace sluice::testing
