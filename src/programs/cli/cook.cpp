// Nothing is written until the cooked scene has been added to a world, and the scene is written
// last.
#include "programs/cli/cook.hpp"

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include "keel/io/scene_file.hpp"
#include "keel/io/shape_files.hpp"
#include "keel/world.hpp"
#include "programs/cli/opening.hpp"

namespace keel::cli {
namespace {

// A smaller mesh cooks in about a millisecond, and stays in the scene.
constexpr std::size_t kLeastStoredTriangles = 1000;

// One mesh, and the colliders that have it.
struct MeshJob {
  Shape shape;
  std::string body;  // the first that has it, for messages
  std::vector<io::SceneCollider*> users;

  std::size_t triangles() const { return shape.as<TriangleMesh>()->indices.size() / 3; }
};

std::vector<MeshJob> meshesOn(io::Scene& scene, bool dynamic) {
  std::vector<MeshJob> jobs;
  std::map<const TriangleMesh*, std::size_t> known;
  for (io::SceneBody& body : scene.bodies) {
    for (io::SceneCollider& collider : body.colliders) {
      const auto* mesh = collider.desc.shape.as<TriangleMesh>();
      if (mesh == nullptr || (body.desc.type == BodyType::Dynamic) != dynamic) continue;
      const auto [entry, isNew] = known.try_emplace(mesh, jobs.size());
      const std::string name = body.desc.name.empty()
                                   ? fmt::format("bodies[{}]", &body - scene.bodies.data())
                                   : '"' + body.desc.name + '"';
      if (isNew) jobs.push_back({collider.desc.shape, name, {}});
      jobs[entry->second].users.push_back(&collider);
    }
  }
  return jobs;
}

Result<ConvexParts> partsOf([[maybe_unused]] const MeshJob& job,
                            [[maybe_unused]] const DecomposeOptions& options) {
#ifdef KEEL_HAS_DECOMPOSE
  return decompose(*job.shape.as<TriangleMesh>(), options);
#else
  return Error{ErrorCode::Unsupported,
               "its mesh is on a dynamic body, and this keel was built without CoACD to cut it up; "
               "build Keel with CoACD, as ./dev cook does"};
#endif
}

Result<> decomposeAll(const std::vector<MeshJob>& jobs, const DecomposeOptions& options) {
  for (const MeshJob& job : jobs) {
    const std::string label = fmt::format("mesh {} of {}", &job - jobs.data() + 1, jobs.size());
    reportError(label, fmt::format("{}: cutting up {} triangles", job.body, job.triangles()));
    const auto start = std::chrono::steady_clock::now();
    const Result<ConvexParts> parts = partsOf(job, options);
    if (!parts) return Error{parts.error().code, job.body + ": " + parts.error().message};
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    reportError(label, fmt::format("{}: {} convex parts, in {:.1f} s", job.body,
                                   parts->parts.size(), taken.count()));
    const Shape solid = *parts;
    for (io::SceneCollider* collider : job.users) {
      collider->desc.shape = solid;
      if (!std::exchange(collider->materials, {}).empty() && collider == job.users.front())
        reportError("warning", job.body + ": its parts all take the collider's own material");
    }
  }
  return {};
}

Result<> storeAll(const std::vector<MeshJob>& jobs, const PhysicsWorld& world,
                  const io::Path& output, io::Scene& scene) {
  for (const MeshJob& job : jobs) {
    std::filesystem::path file = output.get();
    file.replace_extension(fmt::format("{}.keelshape", scene.shapeFiles.size() + 1));
    if (Result<> written = io::writeShape(file, world, job.shape); !written) return written;
    scene.shapeFiles.push_back({io::Path(file.filename()).text(), job.shape});
    reportError("stored", fmt::format("{}: {} triangles, in {}", job.body, job.triangles(),
                                      io::Path(file).text()));
  }
  return {};
}

}  // namespace

Exit cook(const CookOptions& options) {
  if (const Result<> fits = checkOutputs({{"FILE", options.file}}, {{"--output", options.output}});
      !fits)
    return refuse(fits.error());
  if (io::isGltfFile(options.output))
    return refuse({ErrorCode::InvalidArgument,
                   "--output is named like glTF; it must be a scene, such as level.json"});
  Result<Level> level = readLevel(options.file, options.gltf);
  if (!level) return refuse(level.error());
  for (const std::string& warning : level->warnings) reportError("warning", warning);
  io::Scene& scene = level->scene;
  scene.shapeFiles.clear();

  DecomposeOptions decomposing = options.decompose;
  decomposing.units = scene.options.units;
  const std::vector<MeshJob> concave = meshesOn(scene, true);
  if (const Result<> cut = decomposeAll(concave, decomposing); !cut)
    return refuse(inFile(options.file, cut.error()));
  const Result<PhysicsWorld> world = buildQuietly(scene, options.solver, options.file);
  if (!world) return refuse(world.error());

  std::vector<MeshJob> large = meshesOn(scene, false);
  std::erase_if(large, [](const MeshJob& job) { return job.triangles() < kLeastStoredTriangles; });
  Result<> written = storeAll(large, *world, options.output, scene);
  if (written) written = io::writeScene(options.output, scene);
  if (!written) return refuse(written.error());
  return deliver(fmt::format("wrote {}\nmeshes cut into parts: {}\nmeshes stored for {}: {}\n",
                             printable(options.output), concave.size(), world->adapter().name(),
                             large.size()));
}

}  // namespace keel::cli
