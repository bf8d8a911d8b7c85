// Opens a level in any of the formats that keel::io reads.
#include "programs/cli/opening.hpp"

#include <fmt/format.h>

#include <utility>

#include "keel/io/scene_file.hpp"
#include "programs/cli/console.hpp"

namespace keel::cli {

Result<Level> readLevel(const io::Path& file, const io::GltfOptions& gltf) {
  if (!io::isGltfFile(file)) {
    Result<io::Scene> scene = io::readScene(file);
    if (!scene) return scene.error();
    return Level{*std::move(scene), {}};
  }

  Result<io::Gltf> read = io::readGltf(file, gltf);
  if (!read) {
    Error error = read.error();
    if (error.message.ends_with("allowOutsideFolder is set"))
      error.message += " (--allow-outside-folder)";
    return error;
  }
  constexpr std::size_t kMaxWarnings = 200;
  Level level{std::move(read->scene), {}};
  for (std::size_t at = 0; at < std::min(read->warnings.size(), kMaxWarnings); ++at)
    level.warnings.push_back(fmt::format("{}: {}", file.text(), read->warnings[at].message));
  if (read->warnings.size() > kMaxWarnings) {
    level.warnings.push_back(
        fmt::format("{}: and {} more warnings", file.text(), read->warnings.size() - kMaxWarnings));
  }
  return level;
}

Result<PhysicsWorld> buildLevel(const io::Scene& scene, std::string_view solver,
                                const WorldOptions& options, const std::string& file) {
  Result<SolverChoice> choice = chooseSolver(solver, scene);
  if (!choice) return choice.error();
  Result<PhysicsWorld> world = PhysicsWorld::create(std::move(choice->adapter), options);
  if (!world) return inFile(file, world.error());
  const Result<io::SceneIds> ids = io::addScene(*world, scene);
  return ids ? std::move(world) : inFile(file, ids.error());
}

Result<PhysicsWorld> buildQuietly(const io::Scene& scene, std::string_view solver,
                                  const std::string& file) {
  WorldOptions options = scene.options;
  options.onDiagnostic = [](const Diagnostic& /*diagnostic*/) {};
  return buildLevel(scene, solver, options, file);
}

}  // namespace keel::cli
