#include "app/cli/commands.h"
#include "core/analysis/decision_csv_writer.h"
#include "core/traffic/generator.h"

#include <iostream>

namespace sluice::cli {

void runGenerateCommand(const Arguments& arguments)
{
    analysis::writeTraceCsv(std::cout, traffic::generateTraffic(arguments.traffic).trace);
}

} // namespace sluice::cli
