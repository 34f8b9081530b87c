#include "app/cli/options.h"
#include "core/base/exception_format.h"
#include "core/base/text.h"

#include <QCoreApplication>

#include <format>
#include <iostream>

namespace {

using namespace sluice;

constexpr int exitTargetNotMet = 1;
constexpr int exitBadInput = 2;
constexpr int exitServerFailed = 3;

/// Checked before CLI11's own error, which would only say that the intended option is missing.
std::optional<std::string> findUnknownOption(const CLI::App& app)
{
    for (const CLI::App* command : app.get_subcommands()) {
        std::vector<std::string> flags;
        for (const CLI::Option* option : command->get_options()) {
            for (const std::string& name : option->get_lnames())
                flags.push_back("--" + name);
        }
        for (const std::string& extra : command->remaining()) {
            if (const std::string flag = extra.substr(0, extra.find('=')); flag.size() > 2 && flag.starts_with("--"))
                return std::format("{} has no option {}. {}", command->get_name(), quoteText(flag),
                                   formatSuggestion(flag, flags));
        }
    }
    return std::nullopt;
}

int reportError(const std::string& message, int exitCode)
{
    std::cout.flush();
    std::cerr << "sluice-cli: " << message << '\n';
    return exitCode;
}

/// A URL may contain a password, so it is never echoed.
std::string quoteArgument(const std::string& argument)
{
    const bool isUrl = argument.contains("://") || argument.contains('@') || argument.contains("password=");
    return isUrl ? "URL" : quoteText(argument);
}

/// CLI11's errors identify their options only in their text.
std::vector<const CLI::Option*> findNamedOptions(const CLI::App& command, std::string_view errorText)
{
    std::vector<const CLI::Option*> options;
    for (const std::string_view word : split(errorText, ' ')) {
        if (const CLI::Option* option = command.get_option_no_throw(std::string(word.substr(0, word.find(':')))))
            options.push_back(option);
    }
    return options;
}

std::string formatParseError(const CLI::App& command, const CLI::ParseError& error)
{
    const std::string kind = error.get_name();
    const std::string_view errorText = error.what();
    const std::vector<std::string> extras = command.get_parent()->remaining(true);
    if (dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr && !extras.empty())
        return std::format("Unexpected argument {}. Remove it, or put quotes around a value that contains spaces.",
                           quoteArgument(extras.front()));
    const std::vector<const CLI::Option*> options = findNamedOptions(command, errorText);
    if (options.empty())
        return "The arguments are invalid.";
    const CLI::Option& option = *options.front();
    const std::string flag = option.get_name();
    const std::string type = option.get_type_name();
    if (option.get_positional())
        return kind == "RequiredError" ? std::format("No {0} was given. Add a {0} after {1}.", type, command.get_name())
                                       : std::format("{} takes one {}. Remove the others.", command.get_name(), type);
    if (kind == "RequiredError")
        return std::format("The option {0} is missing. Add {0} {1}.", flag, type);
    if (kind == "RequiresError")
        return std::format("{0} works only with {1}. Add {1}, or remove {0}.", flag, options.back()->get_name());
    if (kind == "ExcludesError")
        return std::format("{} cannot be used with {}. Remove one of them.", flag, options.back()->get_name());
    if (option.get_items_expected_max() == 0)
        return std::format("{0} takes no value. Write only {0}.", flag);
    if (errorText.ends_with("missing"))
        return std::format("{0} has no value. Write {0} {1}.", flag, type);
    return std::format("{} was given {} times. Give it only once.", flag, option.count());
}

/// Reverses the arguments, as CLI11 requires. Splits `--where=`, as left by an unset shell variable, into the option
/// and an empty value, because CLI11 would take the next argument as its value.
std::vector<std::string> prepareArguments(std::span<char*> rawArguments)
{
    std::vector<std::string> arguments;
    for (const std::string_view argument : rawArguments.subspan(1)) {
        if (argument.starts_with("--") && argument.find('=') == argument.size() - 1)
            arguments.insert(arguments.end(), {std::string(argument.substr(0, argument.size() - 1)), ""});
        else
            arguments.emplace_back(argument);
    }
    return {arguments.rbegin(), arguments.rend()};
}

int runCli(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    CLI::App app("Replays traffic through rate limiters, and reads their keys in Redis.", "sluice-cli");
    app.set_version_flag("--version", SLUICE_VERSION);
    app.require_subcommand(1);
    app.footer("Examples:\n  sluice-cli tune access.log\n  sluice-cli replay access.log --policy 'token-bucket "
               "rate=10/s burst=20'\n  sluice-cli inspect --redis redis://localhost --client alice\n\nEach command has "
               "its own --help. Exit status: 1 target not met, 2 invalid input, 3 server error.");
    cli::Arguments arguments;
    cli::addCommands(app, arguments);
    try {
        app.parse(prepareArguments({argv, static_cast<std::size_t>(argc)}));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        if (const auto message = findUnknownOption(app))
            return reportError(*message, exitBadInput);
        const std::string firstArgument = argc > 1 ? argv[1] : "";
        if (const auto commands = app.get_subcommands();
            !commands.empty() && commands.front()->check_name(firstArgument))
            return reportError(
                std::format("{} See sluice-cli {} --help.", formatParseError(*commands.front(), error), firstArgument),
                exitBadInput);
        std::vector<std::string> names;
        std::ranges::transform(app.get_subcommands({}), std::back_inserter(names), &CLI::App::get_name);
        return reportError(
            formatMessage("The first argument must be a command. %1", formatSuggestion(firstArgument, names)),
            exitBadInput);
    }
    return std::cout.flush() ? 0 : reportError("Cannot write the output.", exitBadInput);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return runCli(argc, argv);
    } catch (const cli::TargetNotMetError& error) {
        return reportError(error.what(), exitTargetNotMet);
    } catch (const cli::ServerError& error) {
        return reportError(error.what(), exitServerFailed);
    } catch (const std::exception& error) {
        return reportError(formatException(error), exitBadInput);
    }
}
