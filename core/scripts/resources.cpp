#include "core/scripts/resources.h"

#include <QFile>

#include <stdexcept>

namespace sluice::scripts {

std::string readResource(const std::string& path)
{
    QFile file(":/" + QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly))
        throw std::logic_error("The resource " + path + " is not built in");
    return file.readAll().toStdString();
}

} // namespace sluice::scripts
