#pragma once

#include "core/analysis/redis_footprint.h"
#include "core/scripts/resources.h"

#include <string>
#include <vector>

// A policy's field names are untrusted. They reach an export only through formatComment() and sanitizeIdentifier().
namespace sluice::exporter {

/// Wraps `text` into lines that each start with `marker`. Line breaks in `text` are escaped.
std::string formatComment(std::string_view marker, std::string_view text);

/// Encodes `field` using only letters, digits and `_`, which are safe in every target.
std::string sanitizeIdentifier(std::string_view field);
/// The HTTP header that is assumed to contain `field`.
std::string getHeaderName(std::string_view field);

} // namespace sluice::exporter
