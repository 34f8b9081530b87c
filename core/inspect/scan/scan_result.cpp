#include "core/inspect/scan/scan_result.h"

namespace sluice::inspect {

std::vector<StoredKey> ClientReading::getStateKeys() const
{
    std::vector<StoredKey> state = keys;
    for (std::size_t key = 0; key < keyMatch.getKeySet().size(); ++key) {
        if (keyMatch.getLayout().isSettingsKey(key))
            std::erase_if(state,
                          [name = keyMatch.buildKeyName(key)](const StoredKey& entry) { return entry.name == name; });
    }
    return state;
}

const LimiterSummary* ScanResult::findLimiter(std::size_t index) const
{
    const auto found =
        std::ranges::find(limiters, index, [](const LimiterSummary& entry) { return entry.known.index; });
    return found == limiters.end() ? nullptr : &*found;
}

} // namespace sluice::inspect
