// Writes a whole scene.
#include "modules/io/scene_writer.hpp"

#include "modules/io/name_links.hpp"
#include "modules/io/scene_shapes.hpp"

namespace keel::io {
namespace detail {
namespace {

// A file refers to things only by name.
Result<> checkWritable(const Scene& scene) {
  const auto refuse = [](const char* list, std::size_t index, const char* text) {
    return Error{ErrorCode::InvalidArgument, fmt::format("{}[{}] {}", list, index, text)};
  };
  if (!scene.options.dimension)
    return Error{ErrorCode::InvalidArgument, "the dimension is omitted; a scene file must give it"};
  for (std::size_t at = 0; at < scene.bodies.size(); ++at) {
    const SceneBody& body = scene.bodies[at];
    if (!body.desc.colliders.empty())
      return refuse("bodies", at, "has colliders in its desc; they must be beside it");
    for (const SceneCollider& collider : body.colliders) {
      if ((collider.desc.material && collider.material.empty()) ||
          (!collider.desc.materials.empty() && collider.materials.empty()))
        return refuse("bodies", at, "has a material by id; it must be by name");
    }
  }
  for (std::size_t at = 0; at < scene.joints.size(); ++at) {
    const SceneJoint& joint = scene.joints[at];
    if (!joint.bodyA || (joint.desc.bodyB && !joint.bodyB))
      return refuse("joints", at, "must give its bodies by name");
  }
  for (std::size_t at = 0; at < scene.vehicles.size(); ++at) {
    if (!scene.vehicles[at].chassis) return refuse("vehicles", at, "must give its chassis by name");
  }
  const Result<NameLinks> links = followNames(scene);
  return links ? Result<>() : links.error();
}

Result<std::string> formatIn(const std::filesystem::path& folder, const Scene& scene) {
  if (const Result<> writable = checkWritable(scene); !writable) return writable.error();
  SceneWriter writer;
  ShapeFolder present(folder);
  for (const SceneShapeFile& stored : scene.shapeFiles) {
    if (const Result<Shape> held = present.open(stored.file); held && *held == stored.shape)
      writer.referTo(stored);
  }
  std::string text = writer.write({.version = kFormatVersion, .scene = scene});
  if (writer.failure()) return *writer.failure();
  return text;
}

}  // namespace
}  // namespace detail

Result<std::string> formatScene(const Scene& scene) { return detail::formatIn({}, scene); }

Result<> writeScene(const Path& file, const Scene& scene) {
  const Result<std::string> text = detail::formatIn(detail::folderOf(file.get()), scene);
  if (!text) return detail::inFile(file.get(), text.error());
  return detail::replaceFile(file.get(), *text);
}

}  // namespace keel::io
