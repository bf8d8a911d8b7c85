// The public glTF functions: they read the file, parse its JSON, build a scene and add it to a
// world.
#include "keel/io/gltf.hpp"

#include <fmt/format.h>

#include <utility>

#include "keel/world.hpp"
#include "modules/io/files.hpp"
#include "modules/io/gltf/model.hpp"
#include "modules/io/gltf/nodes.hpp"
#include "modules/io/scene_limits.hpp"
#include "modules/io/wording.hpp"

namespace keel::io {
namespace {

using detail::gltf::Source;
using detail::gltf::Value;

void checkVersion(Value root) {
  if (const Value least = root.required("asset")["minVersion"];
      least && least.text() != "2.0" && least.text() != "2.1") {
    least.refuse(fmt::format("is {}; Keel reads glTF 2.0 and 2.1", detail::quote(least.text())),
                 ErrorCode::Incompatible);
  }
  const Value version = root.required("asset").required("version");
  if (version.text().starts_with("2.")) return;
  version.refuse(fmt::format("is {}; Keel reads glTF 2", detail::quote(version.text())),
                 ErrorCode::Incompatible);
}

bool mentions(std::string_view text, std::string_view word) {
  return text.find(word) != std::string_view::npos;
}

// Whether a file that uses this extension can still be imported in full.
bool isHarmless(std::string_view name) {
  constexpr std::string_view kKnown[] = {detail::gltf::kPhysics,
                                         "KHR_implicit_shapes",
                                         "KHR_mesh_quantization",
                                         detail::gltf::kInstancing,
                                         "KHR_animation_pointer",
                                         "KHR_node_visibility",
                                         "KHR_node_hoverability",
                                         "KHR_node_selectability",
                                         "KHR_interactivity",
                                         "EXT_mesh_manifold",
                                         "EXT_mesh_features",
                                         "EXT_instance_features",
                                         "EXT_mesh_primitive_edge_visibility",
                                         "CESIUM_primitive_outline",
                                         "GODOT_single_root",
                                         "MSFT_lod"};
  constexpr std::string_view kTopics[] = {"_materials_", "_texture_", "_lights_",  "_xmp",
                                          "_audio",      "_metadata", "_packing_", "_techniques_"};
  return std::ranges::find(kKnown, name) != std::end(kKnown) ||
         std::ranges::any_of(kTopics,
                             [name](std::string_view topic) { return mentions(name, topic); });
}

// Returns whether the meshes are compressed.
bool checkRequiredExtensions(Value root) {
  bool compressed = false;
  for (const Value extension : root["extensionsRequired"].elements()) {
    if (extension.text().ends_with("_compression")) {
      compressed = true;
    } else if (!isHarmless(extension.text())) {
      extension.refuse(
          fmt::format("is {}, which Keel does not read", detail::quote(extension.text())),
          ErrorCode::Unsupported);
    }
  }
  return compressed;
}

// Warns of physics extensions that Keel does not read, such as an earlier draft or another group's.
void warnOfOtherPhysics(Value root, Gltf& gltf) {
  std::vector<GltfWarning> warnings;
  for (const Value extension : root["extensionsUsed"].elements()) {
    const std::string_view name = extension.text();
    if (isHarmless(name) ||
        !(mentions(name, "physics") || mentions(name, "rigid_bod") || mentions(name, "collid")))
      continue;
    warnings.push_back(
        {{}, fmt::format("the file: its extension {} is ignored", detail::quote(name))});
  }
  gltf.warnings.insert(gltf.warnings.begin(), warnings.begin(), warnings.end());
}

// Prefixes an error with the node that it concerns. The world names a collider by its index in the
// scene, which the file's author has never seen.
Error withNode(const Gltf& gltf, Error error) {
  for (std::size_t at = 0; at < gltf.nodes.size(); ++at) {
    const GltfNode& node = gltf.nodes[at];
    for (const std::optional<std::size_t> collider : {node.collider, node.trigger}) {
      if (!collider || !mentions(error.message, fmt::format("bodies[{}].colliders[{}]",
                                                            node.body.value_or(0), *collider)))
        continue;
      error.message = fmt::format("node {} {}: {}", at, detail::quote(node.name), error.message);
      return error;
    }
  }
  return error;
}

Result<> checkNodes(const Gltf& gltf) {
  const Scene& scene = gltf.scene;
  for (std::size_t at = 0; at < gltf.nodes.size(); ++at) {
    const GltfNode& node = gltf.nodes[at];
    const auto within = [](std::optional<std::size_t> index, std::size_t count) {
      return !index || *index < count;
    };
    const bool hasBody = node.body && *node.body < scene.bodies.size();
    const std::size_t colliders = hasBody ? scene.bodies[*node.body].colliders.size() : 0;
    if (!within(node.body, scene.bodies.size()) || !within(node.collider, colliders) ||
        !within(node.trigger, colliders) || !within(node.joint, scene.joints.size())) {
      return Error{ErrorCode::InvalidArgument,
                   fmt::format("addGltf: nodes[{}] refers to something that the scene lacks", at)};
    }
  }
  return {};
}

// An artist's render materials must not keep a level from a solver that has no use for them.
Scene withoutPieceMaterials(Scene scene) {
  for (SceneBody& body : scene.bodies) {
    for (SceneCollider& collider : body.colliders) collider.materials.clear();
  }
  return scene;
}

}  // namespace

Result<Gltf> parseGltf(std::string_view bytes, const Path& folder, const GltfOptions& options) {
  const ReadOptions most = detail::gltfLimitsFor(options.limits);
  if (bytes.size() > most.maxBytes) return detail::tooLarge("scene", most.maxBytes);
  const Result<detail::gltf::Container> container = detail::gltf::openContainer(bytes);
  if (!container) return container.error();
  const Result<detail::JsonDocument> json = detail::parseJson(container->json, most, "scene");
  if (!json) return json.error();

  Source source(*json, options.maxElements);
  checkVersion(Value(source));
  std::optional<tinygltf::Model> model;
  if (!checkRequiredExtensions(Value(source)))
    model = detail::gltf::loadModel(source, *container, folder.get(), options);
  if (source.failed()) return source.fault();
  Gltf gltf = detail::gltf::importNodes(source, model ? &*model : nullptr, options);
  warnOfOtherPhysics(Value(source), gltf);
  if (source.failed()) return source.fault();
  return gltf;
}

Result<Gltf> readGltf(const Path& file, const GltfOptions& options) {
  const Result<std::string> bytes =
      detail::readFile(file.get(), detail::gltfLimitsFor(options.limits).maxBytes, "scene");
  Result<Gltf> gltf =
      bytes ? parseGltf(*bytes, detail::folderOf(file.get()), options) : bytes.error();
  return gltf ? std::move(gltf) : detail::inFile(file.get(), gltf.error());
}

bool isGltfFile(const Path& file) {
  const std::string word = Path(file.get().extension()).text();
  return detail::sameWord(word, ".gltf") || detail::sameWord(word, ".glb");
}

Result<GltfIds> addGltf(PhysicsWorld& world, const Gltf& gltf) {
  if (const Result<> valid = checkNodes(gltf); !valid) return valid.error();
  Result<SceneIds> added = world.capabilities().features.contains(Feature::PieceMaterials)
                               ? addScene(world, gltf.scene)
                               : addScene(world, withoutPieceMaterials(gltf.scene));
  if (!added) return withNode(gltf, added.error());

  GltfIds ids{*std::move(added), std::vector<GltfNodeIds>(gltf.nodes.size())};
  for (std::size_t at = 0; at < gltf.nodes.size(); ++at) {
    const GltfNode& node = gltf.nodes[at];
    GltfNodeIds& own = ids.nodes[at];
    if (node.joint) own.joint = ids.scene.joints[*node.joint];
    if (!node.body) continue;
    own.body = ids.scene.bodies[*node.body];
    const std::span<const ColliderId> colliders = world.body(own.body).colliders().subspan(
        gltf.scene.bodies[*node.body].desc.colliders.size());
    if (node.collider) own.collider = colliders[*node.collider];
    if (node.trigger) own.trigger = colliders[*node.trigger];
  }
  return ids;
}

}  // namespace keel::io
