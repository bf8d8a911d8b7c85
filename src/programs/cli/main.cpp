// Parses the `keel` command's arguments. CLI11 reports by throwing, and nothing else here does.
#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <cstdint>
#include <limits>
#include <string>

#include "programs/cli/arguments.hpp"
#include "programs/cli/console.hpp"
#include "programs/cli/cook.hpp"
#include "programs/cli/diff.hpp"
#include "programs/cli/gltf_flags.hpp"
#include "programs/cli/opening.hpp"
#include "programs/cli/playing.hpp"
#include "programs/cli/run.hpp"

namespace keel::cli {
namespace {

// Validates a decimal integer. By itself CLI11 reads 010 as eight, and -1 as the largest unsigned
// number.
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

// Adds a file option that rejects an empty name, which is usually a shell variable that was never
// set.
CLI::Option* addFile(CLI::App& command, const char* flag, std::string& path, const char* help) {
  const auto check = [](const std::string& text) {
    return text.empty() ? "the file's name is empty" : "";
  };
  return command.add_option(flag, path, help)->check(check)->type_name("FILE");
}

template <class Options>
void addSimulationOptions(CLI::App& command, Options& options) {
  command.add_option("--solver", options.solver, "auto (the default), or one that --version lists")
      ->type_name("NAME");
  command
      .add_option("--threads", options.threads, "Threads to solve on (default: the scene's, or 1)")
      ->transform(wholeNumber(1, std::numeric_limits<int>::max()))
      ->type_name("N");
  addFile(command, "--save", options.save, "Write a snapshot of where it ends");
  CLI::Option* json =
      command.add_flag("--json", options.json, "Print every body as JSON instead of a summary");
  command.add_flag("--events", options.events, "List every event in the JSON")->needs(json);
}

void addRunCommand(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Simulate a scene file and print where it ends");
  command->add_option("FILE", options.file, "A JSON scene, or a .gltf or .glb file")->type_name("");
  command
      ->add_option("--steps", options.steps,
                   "How many steps to take (default: the script's, or 600)")
      ->transform(wholeNumber(0, std::numeric_limits<std::int64_t>::max()))
      ->type_name("N");
  command->add_option("--dt", options.dt, "The seconds in a step (default: 1/60)")->type_name("S");
  addSimulationOptions(*command, options);
  addFile(*command, "--input", options.input, "Play a script, and check what it expects");
  addFile(*command, "--junit", options.junit, "Write the checks' results as JUnit XML");
  addFile(*command, "--record", options.record, "Write a replay of the run");
  addFile(*command, "--svg", options.svg, "Draw where it ends, with trails");
  CLI::Option* load = addFile(*command, "--load", options.load, "Go on from a snapshot");
  command->add_flag("--portable", options.portable, "Load only the snapshot's portable part")
      ->needs(load);
  addGltfFlags(*command, options.gltf);
}

void addReplayCommand(CLI::App& app, PlayOptions& options) {
  CLI::App* command = app.add_subcommand("replay", "Play a recording, and check every step of it");
  command->add_option("FILE", options.file, "A replay")->required()->type_name("");
  command->add_option("--to", options.to, "Stop after this step")
      ->transform(wholeNumber(0, std::numeric_limits<std::int64_t>::max()))
      ->type_name("N");
  addSimulationOptions(*command, options);
}

void addDiffCommand(CLI::App& app, DiffOptions& options) {
  CLI::App* command = app.add_subcommand("diff", "List the objects and fields that differ");
  command->add_option("A", options.first, "A snapshot, a replay or a scene")
      ->required()
      ->type_name("");
  command->add_option("B", options.second, "Another")->required()->type_name("");
  command
      ->add_option("--tolerance", options.comparing.tolerance,
                   "Accept differences up to this, in the scene's units")
      ->type_name("X");
  command->add_flag("--json", options.json, "Print the differences as JSON");
}

void addCookCommand(CLI::App& app, CookOptions& options) {
  CLI::App* command =
      app.add_subcommand("cook", "Cut up concave props and store large meshes, in a new scene");
  command->add_option("FILE", options.file, "A JSON scene, or a .gltf or .glb file")
      ->required()
      ->type_name("");
  addFile(*command, "-o,--output", options.output, "The scene to write")->required();
  command->add_option("--solver", options.solver, "The solver to store meshes for (default: auto)")
      ->type_name("NAME");
  command
      ->add_option("--concavity", options.decompose.concavity,
                   "How deep a hollow may be filled in, from 0.01 to 1 (default: 0.05)")
      ->check(CLI::Range(0.01F, 1.0F).description(""))
      ->type_name("X");
  command
      ->add_option("--max-parts", options.decompose.maxParts,
                   "The most parts of a prop (default: 64)")
      ->transform(wholeNumber(1, limits::kMaxConvexParts))
      ->type_name("N");
  command
      ->add_option("--effort", options.decompose.effort,
                   "How hard to search, from 1 to 10 (default: 3)")
      ->transform(wholeNumber(1, 10))
      ->type_name("N");
  addGltfFlags(*command, options.gltf);
}

Exit execute(int argc, char** argv) {
#ifdef SIGXFSZ
  std::signal(SIGXFSZ,
              SIG_IGN);  // A write past the shell's file size limit then fails like any other.
#endif
  CLI::App app("Keel: one physics world for 2D and 3D", "keel");
  app.set_version_flag("--version",
                       [] { return "keel " KEEL_VERSION "\nsolvers: " + describeSolvers(); });
  app.footer("Exit status: 0 for success, 1 for a failed check, 2 for bad input.");
  app.require_subcommand(0, 1);
  RunOptions runOptions;
  PlayOptions playOptions;
  DiffOptions diffOptions;
  CookOptions cookOptions;
  addRunCommand(app, runOptions);
  addReplayCommand(app, playOptions);
  addDiffCommand(app, diffOptions);
  addCookCommand(app, cookOptions);

  try {
    app.parse(reversedArguments(argc, argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::Success;
  } catch (const CLI::ParseError& error) {
    const std::string command =
        app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    reportError("error", std::string(error.what()) + " (see keel " + command + "--help)");
    return Exit::BadInput;
  }
  if (app.got_subcommand("run")) return run(runOptions);
  if (app.got_subcommand("replay")) return replay(playOptions);
  if (app.got_subcommand("diff")) return diff(diffOptions);
  if (app.got_subcommand("cook")) return cook(cookOptions);
  reportError("error", "a command is needed, such as: keel run FILE (see keel --help)");
  return Exit::BadInput;
}

}  // namespace
}  // namespace keel::cli

int main(int argc, char** argv) { return static_cast<int>(keel::cli::execute(argc, argv)); }
