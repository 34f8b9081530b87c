#pragma once

#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace sluice::testing {

/// The path of a file in tests/data.
QString getDataPath(const QString& name);
/// The path of a third-party traffic sample. The samples are not part of the project and may be absent.
QString getSamplePath(const QString& name);
/// The path of a file in docs.
QString getDocPath(const QString& name);
QString getProgramPath(const QString& name);
QByteArray readFileContents(const QString& path);

class TemporaryDirectory : public QTemporaryDir {
public:
    /// Returns the file's path.
    [[nodiscard]] QString writeFile(const QString& name, const QByteArray& contents) const;
};

struct ProcessResult {
    int exitCode = -1;
    QByteArray output;
    QString errorOutput;
};

/// Runs `program` until it exits, while processing this thread's events.
ProcessResult runProgram(const QString& program, const QStringList& arguments, const QByteArray& input = {});
ProcessResult runCli(const QStringList& arguments, const QByteArray& input = {});
/// Adds --json, and parses the output.
QJsonObject runCliAsJson(const QStringList& arguments, const QByteArray& input = {});

} // namespace sluice::testing
