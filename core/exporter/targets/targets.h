#pragma once

#include "core/exporter/targets/export_context.h"

// Each function is defined in the target's file in this directory.
namespace sluice::exporter {

std::string writeNginx(ExportContext& context);
std::string writeLua(ExportContext& context);
std::string writeRedisCell(ExportContext& context);
std::string writeRateLimiterFlexible(ExportContext& context);
std::string writePythonLimits(ExportContext& context);
std::string writeGo(ExportContext& context);
std::string writeEnvoy(ExportContext& context);
std::string writeSpring(ExportContext& context);

} // namespace sluice::exporter
