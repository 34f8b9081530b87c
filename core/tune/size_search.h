#pragma once

#include "core/tune/sweep.h"

namespace sluice::tune {

struct SizeSearchResult {
    /// The smallest size that meets the targets or, if none was found, the closest.
    std::int64_t size = 1;
    bool targetsMet = false;
    /// Every size from this up to, but excluding, `size` is known to fail. Above 1 only if the search hit its work
    /// limit.
    std::int64_t minVerifiedSize = 1;
};

/// Does not assume that rejections decrease as the size grows. Throws InputError for an invalid `rateOrWindow`, and
/// Cancelled.
SizeSearchResult findSmallestSize(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate,
                                  const SettingValue& rateOrWindow, const TuningTargets& targets,
                                  const concurrency::ProgressCallback& progress = {});

} // namespace sluice::tune
