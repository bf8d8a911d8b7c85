// The `keel` command's arguments. CLI11 reports by throwing, and nothing else here does.
#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string>

#include "cli/console.hpp"
#include "cli/run.hpp"
#include "cli/solvers.hpp"

namespace keel::cli {
namespace {

// By itself CLI11 reads 010 as eight, and -1 as the largest unsigned number.
CLI::Validator wholeNumber(std::uint64_t least, std::uint64_t most) {
  const auto check = [least, most](std::string& text) -> std::string {
    std::uint64_t number = 0;
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, number);
    if (parsed.ec != std::errc{} || parsed.ptr != end || number < least || number > most) {
      return "\"" + text + "\" is not a whole number from " + std::to_string(least) + " to " +
             std::to_string(most);
    }
    text = std::to_string(number);
    return "";
  };
  return {check, ""};
}

void addRunCommand(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Simulate a scene file and print where it ends");
  command->add_option("FILE", options.file, "A JSON scene")->required()->type_name("");
  command->add_option("--steps", options.steps, "How many steps to take (default: 600)")
      ->transform(wholeNumber(0, std::numeric_limits<std::int64_t>::max()))
      ->type_name("N");
  command->add_option("--dt", options.dt, "The seconds in a step (default: 1/60)")->type_name("S");
  command->add_option("--solver", options.solver, "auto (the default), or one that --version lists")
      ->type_name("NAME");
  command->add_option("--threads", options.threads, "Threads to solve on (default: the scene's)")
      ->transform(wholeNumber(1, std::numeric_limits<int>::max()))
      ->type_name("N");
  command->add_flag("--json", options.json, "Print every body as JSON instead of a summary");
}

Exit execute(int argc, char** argv) {
  CLI::App app("Keel: one physics world for 2D and 3D", "keel");
  app.set_version_flag("--version",
                       [] { return "keel " KEEL_VERSION "\nsolvers: " + describeSolvers(); });
  app.footer("Exit status: 0 for success, 1 for a failed check, 2 for bad input.");
  RunOptions options;
  addRunCommand(app, options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::Success;
  } catch (const CLI::ParseError& error) {
    const char* help = app.got_subcommand("run") ? "keel run --help" : "keel --help";
    tell("error", std::string(error.what()) + " (see " + help + ")");
    return Exit::BadInput;
  }
  if (app.got_subcommand("run")) return run(options);
  tell("error", "a command is needed, such as: keel run FILE (see keel --help)");
  return Exit::BadInput;
}

}  // namespace
}  // namespace keel::cli

int main(int argc, char** argv) { return static_cast<int>(keel::cli::execute(argc, argv)); }
