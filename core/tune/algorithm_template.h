#pragma once

#include "core/limiter/policy.h"
#include "core/tune/tuning_dataset.h"

namespace sluice::tune {

/// An algorithm with all its settings fixed except the two that tuning searches: the rate or window, and the size.
class AlgorithmTemplate {
public:
    /// Parses an algorithm name and any fixed settings: "leaky-bucket mode=queue". Throws InputError.
    static AlgorithmTemplate parse(std::string_view text);
    /// One template for each algorithm, plus one for each delaying variant.
    static std::vector<AlgorithmTemplate> listAll();

    [[nodiscard]] const Algorithm& getAlgorithm() const { return sluice::getAlgorithm(m_base); }
    [[nodiscard]] bool isBucket() const { return isBucketRule(m_baseParameters); }
    [[nodiscard]] bool ignoresCosts() const { return createKeyedRule(m_baseParameters)->getProperties().ignoresCost; }
    /// The inverse of parse().
    [[nodiscard]] std::string toString() const;
    [[nodiscard]] std::string getTitle() const;
    [[nodiscard]] const Setting& getRateOrWindowSetting() const { return m_base.schema->settings[m_rateOrWindowIndex]; }
    [[nodiscard]] const Setting& getSizeSetting() const { return m_base.schema->settings[m_sizeIndex]; }

    /// `size` is the maximum cost allowed at once, which for some algorithms is the setting plus 1. Throws InputError
    /// if the combination cannot be computed exactly.
    [[nodiscard]] Policy makePolicy(const SettingValue& rateOrWindow, std::int64_t size) const;
    /// The parameters of makePolicy()'s rule, without validation.
    [[nodiscard]] RuleParameters makeParameters(const SettingValue& rateOrWindow, std::int64_t size) const
    {
        return toRuleParameters(makeRule(rateOrWindow, size));
    }
    /// Converts a size to the value of the algorithm's size setting.
    [[nodiscard]] std::int64_t toSettingValue(std::int64_t size) const { return size - 1 + getSizeSetting().minValue; }
    /// The largest size up to `upperBound` that can be computed exactly. Throws InputError if `rateOrWindow` is
    /// invalid.
    [[nodiscard]] std::int64_t findMaxExactSize(const SettingValue& rateOrWindow,
                                                std::int64_t upperBound = maxSupportedCount) const;

    bool operator==(const AlgorithmTemplate& other) const { return m_base == other.m_base; }

private:
    explicit AlgorithmTemplate(Clause base);
    [[nodiscard]] Clause makeRule(const SettingValue& rateOrWindow, std::int64_t size) const;

    Clause m_base;
    RuleParameters m_baseParameters;
    std::size_t m_rateOrWindowIndex = 0;
    std::size_t m_sizeIndex = 0;
};

/// The candidates: a column for each rate or window and a row for each size, both ascending.
struct CandidateGrid {
    AlgorithmTemplate algorithmTemplate;
    std::vector<SettingValue> ratesOrWindows;
    std::vector<std::int64_t> sizes;

    [[nodiscard]] std::size_t getCellCount() const { return ratesOrWindows.size() * sizes.size(); }
    [[nodiscard]] std::size_t getCellIndex(std::size_t column, std::size_t row) const
    {
        return column * sizes.size() + row;
    }
    [[nodiscard]] const SettingValue& getRateOrWindow(std::size_t cell) const
    {
        return ratesOrWindows[cell / sizes.size()];
    }
    [[nodiscard]] std::int64_t getSize(std::size_t cell) const { return sizes[cell % sizes.size()]; }
    [[nodiscard]] Policy makePolicy(std::size_t cell) const
    {
        return algorithmTemplate.makePolicy(getRateOrWindow(cell), getSize(cell));
    }
};

struct GridShape {
    static constexpr std::size_t maxDimension = 500;
    std::size_t columnCount = 0;
    std::size_t rowCount = 0;

    /// "32x32". Throws InputError.
    static GridShape parse(std::string_view text);
};

/// Round values, from too strict for this traffic to limiting no ordinary client. An empty `shape` selects the default.
CandidateGrid buildGrid(const TuningDataset& dataset, const AlgorithmTemplate& algorithmTemplate, GridShape shape = {});

} // namespace sluice::tune
