#include "core/tune/algorithm_template.h"

#include "core/base/i18n.h"
#include "core/base/input_error.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace sluice::tune {

AlgorithmTemplate::AlgorithmTemplate(Clause base)
    : m_base(std::move(base))
    , m_baseParameters(toRuleParameters(m_base))
{
    const auto& settings = m_base.schema->settings;
    m_rateOrWindowIndex = static_cast<std::size_t>(
        std::ranges::find(settings, isBucket() ? "rate" : "window", &Setting::name) - settings.begin());
    m_sizeIndex =
        static_cast<std::size_t>(std::ranges::find(settings, Setting::Kind::Count, &Setting::kind) - settings.begin());
    if (std::max(m_rateOrWindowIndex, m_sizeIndex) == settings.size())
        throw std::logic_error("An algorithm needs a rate or a window, and a count for its size.");
}

AlgorithmTemplate AlgorithmTemplate::parse(std::string_view text)
{
    static const QRegularExpression spacedEquals(R"(\s*=\s*)");
    const std::string lower =
        QString::fromStdString(toLowerCase(trimWhitespace(text))).replace(spacedEquals, "=").toStdString();
    std::string line = lower;
    for (const Algorithm& algorithm : getAlgorithms()) {
        const ClauseSchema& form = algorithm.schema;
        std::string name = lower.substr(0, form.name.size());
        std::ranges::replace_if(name, [](char c) { return c == '_' || c == ' '; }, '-');
        if (name != form.name || (lower.size() > name.size() && lower[name.size()] != ' '))
            continue;
        const AlgorithmTemplate example(Policy::parse(form.name + " " + form.example).getRules().front());
        if (lower.size() == name.size())
            return example;
        line = name + lower.substr(name.size());
        for (std::size_t index = 0; index < form.settings.size(); ++index) {
            const Setting& setting = form.settings[index];
            const bool searched = index == example.m_rateOrWindowIndex || index == example.m_sizeIndex;
            const bool given = line.find(" " + setting.name + "=") != std::string::npos;
            if (searched && given)
                throw InputError(
                    formatMessage("The search chooses %1, so leave it out of the algorithm.", setting.name));
            if (searched || (!setting.defaultValue && !given))
                line += formatTemplate(" %1=%2", setting.name, formatValue(setting, example.m_base.values[index]));
        }
    }
    const Policy policy = Policy::parse(line);
    if (policy.getRules().size() > 1 || !policy.getKeyFields(0).empty())
        throw InputError(
            formatMessage("The search supports one rule, without key=. Choose the key when you import the traffic."));
    return AlgorithmTemplate(policy.getRules().front());
}

std::vector<AlgorithmTemplate> AlgorithmTemplate::listAll()
{
    std::vector<AlgorithmTemplate> templates;
    for (const Algorithm& algorithm : getAlgorithms()) {
        templates.push_back(parse(algorithm.schema.name));
        const RuleParameters rule = templates.back().m_baseParameters;
        if (const auto* bucket = std::get_if<BucketParameters>(&rule);
            bucket != nullptr && bucket->style == BucketStyle::Meter)
            templates.push_back(parse(algorithm.schema.name + " mode=queue"));
        else if (std::holds_alternative<NginxParameters>(rule))
            templates.push_back(parse(algorithm.schema.name + " nodelay=false"));
    }
    return templates;
}

std::string AlgorithmTemplate::toString() const
{
    std::string line = m_base.schema->name;
    const Clause example = Policy::parse(line + " " + m_base.schema->example).getRules().front();
    for (std::size_t index = 0; index < m_base.values.size(); ++index) {
        const Setting& setting = m_base.schema->settings[index];
        if (m_base.values[index] != example.values[index])
            line += formatTemplate(" %1=%2", setting.name, formatValue(setting, m_base.values[index]));
    }
    return line;
}

std::string AlgorithmTemplate::getTitle() const
{
    const std::string title = formatMessage(m_base.schema->title);
    return createKeyedRule(m_baseParameters)->getProperties().canDelay ? formatMessage("%1, delaying", title) : title;
}

Clause AlgorithmTemplate::makeRule(const SettingValue& rateOrWindow, std::int64_t size) const
{
    Clause clause = m_base;
    clause.values[m_rateOrWindowIndex] = rateOrWindow;
    clause.values[m_sizeIndex] = toSettingValue(size);
    return clause;
}

Policy AlgorithmTemplate::makePolicy(const SettingValue& rateOrWindow, std::int64_t size) const
{
    const Clause clause = makeRule(rateOrWindow, size);
    return Policy::parse(formatClauses({&clause, 1}));
}

std::int64_t AlgorithmTemplate::findMaxExactSize(const SettingValue& rateOrWindow, std::int64_t upperBound) const
{
    std::int64_t largestValid = makePolicy(rateOrWindow, 1).getRuleProperties(0).size;
    upperBound = std::min(upperBound, getSizeSetting().maxValue + 1 - getSizeSetting().minValue);
    for (std::int64_t tooLarge = upperBound + 1; tooLarge - largestValid > 1;) {
        const std::int64_t middle = tooLarge > upperBound ? upperBound : largestValid + (tooLarge - largestValid) / 2;
        try {
            createKeyedRule(makeParameters(rateOrWindow, middle));
            largestValid = middle;
        } catch (const InputError&) {
            tooLarge = middle;
        }
    }
    return largestValid;
}

} // namespace sluice::tune
