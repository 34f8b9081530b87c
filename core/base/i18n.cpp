#include "core/base/i18n.h"

#include <atomic>

namespace sluice {
namespace {

std::atomic<MessageTranslator> installedTranslator = nullptr;
thread_local int englishScopeDepth = 0;

} // namespace

void setMessageTranslator(MessageTranslator translator)
{
    installedTranslator = translator;
}

std::string translatePattern(std::string_view english)
{
    const MessageTranslator translator = installedTranslator;
    return translator == nullptr || englishScopeDepth > 0 ? std::string(english) : translator(english);
}

std::string substituteArguments(std::string_view pattern, std::initializer_list<std::string_view> arguments)
{
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const bool isPlaceholder = pattern[i] == '%' && i + 1 < pattern.size();
        const auto argumentIndex = isPlaceholder ? static_cast<std::size_t>(pattern[i + 1] - '1') : arguments.size();
        if (argumentIndex < arguments.size()) {
            text += arguments.begin()[argumentIndex];
            ++i;
        } else {
            text += pattern[i];
        }
    }
    return text;
}

ScopedEnglishLocale::ScopedEnglishLocale()
{
    ++englishScopeDepth;
}

ScopedEnglishLocale::~ScopedEnglishLocale()
{
    --englishScopeDepth;
}

} // namespace sluice
