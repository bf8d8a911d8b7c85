// The `keel-sandbox` command's arguments, and its loop.
#include <imgui.h>

#include <CLI/CLI.hpp>
#include <utility>

#include "programs/cli/arguments.hpp"
#include "programs/cli/console.hpp"
#include "programs/cli/gltf_flags.hpp"
#include "programs/sandbox/app.hpp"

namespace keel::sandbox {
namespace {

using cli::Exit;

struct Options {
  std::string file, screenshot, select;
  Opening opening;
  int steps{}, width{1280}, height{720};
};

Result<> select(Session& session, const std::string& name) {
  if (name.empty()) return {};
  for (const BodyId id : session.world().bodies()) {
    if (session.world().body(id).name() != name) continue;
    session.panel.select({id});
    return {};
  }
  return Error{ErrorCode::InvalidArgument, "--select: no body is named \"" + name + "\""};
}

Exit run(const Options& options) {
  Result<std::unique_ptr<Session>> opened =
      Session::open(io::Path(options.file).get(), options.opening);
  if (!opened) return cli::refuse(opened.error());
  Session& session = **opened;
  if (const Result<> selected = select(session, options.select); !selected)
    return cli::refuse(selected.error());
  const Result<std::unique_ptr<Window>> made = Window::open(options.width, options.height);
  if (!made) {
    cli::reportError("error", made.error().message);
    return Exit::FailedCheck;
  }

  Window& window = **made;
  App app(window, *std::move(opened), options.opening);
  app.fit(static_cast<float>(options.width), static_cast<float>(options.height));
  for (int step = 0; step < options.steps; ++step) {
    session.step();
    session.panel.noteStep(session.world());
  }

  // The interface takes a few frames to lay itself out.
  constexpr int kSettlingFrames = 4;
  const bool isStill = !options.screenshot.empty();
  for (int left = kSettlingFrames; !app.isDone(); window.present()) {
    window.beginFrame();
    app.frame(isStill ? 0 : ImGui::GetIO().DeltaTime);
    window.endFrame();
    if (!isStill || --left > 0) continue;
    const Result<> written = window.writePng(options.screenshot);
    return written ? Exit::Success : cli::refuse(written.error());
  }
  return Exit::Success;
}

Exit execute(int argc, char** argv) {
  Options options;
  CLI::App app("Opens a scene or a replay in a window, with the tuning panel", "keel-sandbox");
  app.add_option("FILE", options.file, "A JSON scene, a glTF file or a replay")
      ->required()
      ->type_name("");
  app.add_option("--solver", options.opening.solver, "auto (the default), or an adapter's name")
      ->type_name("NAME");
  app.add_option("--steps", options.steps, "Take this many steps first")
      ->check(CLI::NonNegativeNumber)
      ->type_name("N");
  app.add_option("--select", options.select, "Select the first body of this name")
      ->type_name("NAME");
  app.add_option("--width", options.width, "Of the window (default: 1280)")
      ->check(CLI::Range(640, 8192))
      ->type_name("N");
  app.add_option("--height", options.height, "Of the window (default: 720)")
      ->check(CLI::Range(360, 8192))
      ->type_name("N");
  app.add_option("--screenshot", options.screenshot, "Write a PNG and exit")->type_name("FILE");
  cli::addGltfFlags(app, options.opening.gltf);
  try {
    app.parse(cli::reversedArguments(argc, argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::Success;
  } catch (const CLI::ParseError& error) {
    cli::reportError("error", std::string(error.what()) + " (see keel-sandbox --help)");
    return Exit::BadInput;
  }
  return run(options);
}

}  // namespace
}  // namespace keel::sandbox

int main(int argc, char** argv) { return static_cast<int>(keel::sandbox::execute(argc, argv)); }
