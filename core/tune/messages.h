#pragma once

#include "core/tune/recommendation.h"

// The text of Tune's reasons and checks.
namespace sluice::tune {

std::string formatReason(const Reason& reason);
/// The sentences of all `reasons`, as one paragraph.
std::string formatReasons(std::span<const Reason> reasons);
std::string formatCheckTitle(const ValidationCheck& check);
std::string formatCheck(const ValidationCheck& check);
/// "12 of 9,841 ordinary requests (0.12%) are rejected, from 1 of 40 clients"
std::string formatRejections(const PolicyScore& score, const TuningDataset& dataset);

} // namespace sluice::tune
