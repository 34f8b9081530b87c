#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

// The translation hook of formatMessage(). Messages are in English unless a translator is installed, which only the GUI
// does.
namespace sluice {

/// Returns the translation of a pattern, or the pattern itself if there is none. Called from any thread.
using MessageTranslator = std::string (*)(std::string_view english);

/// Null restores English.
void setMessageTranslator(MessageTranslator translator);

std::string translatePattern(std::string_view english);

/// Marks a literal for translation when it reaches formatMessage() indirectly, through a variable or a table.
constexpr const char* markTranslatable(const char* english)
{
    return english;
}

std::string substituteArguments(std::string_view pattern, std::initializer_list<std::string_view> arguments);

/// Like formatMessage(), but never translated. For notation, markup and code.
template <class... Text> std::string formatTemplate(std::string_view pattern, const Text&... arguments)
{
    return substituteArguments(pattern, {std::string_view(arguments)...});
}

/// Makes formatMessage() return English on this thread while in scope. For messages in machine-readable output.
class ScopedEnglishLocale {
public:
    ScopedEnglishLocale();
    ~ScopedEnglishLocale();
    ScopedEnglishLocale(const ScopedEnglishLocale&) = delete;
    ScopedEnglishLocale& operator=(const ScopedEnglishLocale&) = delete;
};

} // namespace sluice
