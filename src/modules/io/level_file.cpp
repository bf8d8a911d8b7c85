#include "keel/io/level_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "keel/io/scene_file.hpp"
#include "modules/io/files.hpp"
#include "modules/io/json.hpp"
#include "modules/io/scene_limits.hpp"
#include "modules/io/scene_revision.hpp"

namespace keel::io {
namespace {

using detail::IdentifiedScene;
using detail::LevelText;

Result<std::string> textOfLevel(const Path& file) {
  return detail::readFile(file.get(), detail::kMaxSceneBytes, "scene", detail::FileContents::Text);
}

std::string stampOf(const Path& file) {
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(file.get(), missing).time_since_epoch();
  return fmt::format("{} {}", time.count(), std::filesystem::file_size(file.get(), missing));
}

auto countsOf(const Scene& scene) {
  return std::array{scene.materials.size(), scene.bodies.size(),     scene.joints.size(),
                    scene.fields.size(),    scene.characters.size(), scene.vehicles.size()};
}

Result<IdentifiedScene> identifiedSceneOf(const PhysicsWorld& level) {
  Result<Scene> scene = sceneOf(level);
  if (!scene) return scene.error();
  IdentifiedScene found{.scene = *std::move(scene),
                        .ids = {.materials = level.materials(),
                                .joints = level.joints(),
                                .fields = level.fields(),
                                .vehicles = level.vehicles()}};
  for (const BodyId id : level.bodies()) {
    if (level.character(id).valid()) {
      found.ids.characters.push_back(id);
    } else {
      found.ids.bodies.push_back(id);
      const std::span<const ColliderId> colliders = level.body(id).colliders();
      found.colliders.emplace_back(colliders.begin(), colliders.end());
    }
  }
  return found;
}

// A world lists vehicles in the order of their chassis, which a file need not.
void orderVehiclesAs(const Scene& authored, IdentifiedScene& loaded) {
  std::vector<SceneVehicle>& vehicles = loaded.scene.vehicles;
  for (std::size_t at = 0; at < vehicles.size(); ++at) {
    for (std::size_t other = at; other < vehicles.size(); ++other) {
      if (vehicles[other].chassis != authored.vehicles[at].chassis) continue;
      std::swap(vehicles[at], vehicles[other]);
      std::swap(loaded.ids.vehicles[at], loaded.ids.vehicles[other]);
      break;
    }
  }
}

// Fails unless the text reads as a scene with the objects of `loaded`.
Result<std::shared_ptr<const LevelText>> pairText(const Path& file, std::string text,
                                                  IdentifiedScene loaded) {
  Result<Scene> authored = parseScene(text, {}, detail::folderOf(file.get()));
  if (!authored) return detail::inFile(file.get(), authored.error());
  if (countsOf(*authored) != countsOf(loaded.scene))
    return detail::inFile(
        file.get(), {ErrorCode::InvalidArgument, "the world has other objects than the file"});
  orderVehiclesAs(*authored, loaded);
  return std::make_shared<const LevelText>(
      LevelText{std::move(text), *std::move(authored), std::move(loaded)});
}

}  // namespace

Result<LevelFile> LevelFile::track(const Path& file, const PhysicsWorld& level) {
  LevelFile tracked;
  tracked.file_ = file;
  tracked.stamp_ = stampOf(file);
  Result<std::string> text = textOfLevel(file);
  if (!text) return detail::inFile(file.get(), text.error());
  Result<IdentifiedScene> loaded = identifiedSceneOf(level);
  if (!loaded) return loaded.error();
  auto paired = pairText(file, *std::move(text), *std::move(loaded));
  if (!paired) return paired.error();
  tracked.text_ = *std::move(paired);
  return tracked;
}

bool LevelFile::changedOutside() const {
  const Result<std::string> text = textOfLevel(file_);
  return text && *text != text_->text;
}

bool LevelFile::takeChange() {
  const std::string stamp = stampOf(file_);
  return std::exchange(stamp_, stamp) != stamp && changedOutside();
}

std::string LevelFile::lossOnSave(const PhysicsWorld& level) const {
  if (changedOutside()) return "The file has been changed elsewhere, and saving would undo that.";
  const Result<IdentifiedScene> edited = identifiedSceneOf(level);
  if (!edited) return "";
  const Result<detail::Revision> revision = detail::reviseScene(*text_, *edited);
  return revision && revision->dropsComments
             ? "Saving would drop a comment that is inside something edited or deleted."
             : "";
}

Result<> LevelFile::save(const PhysicsWorld& level) {
  Result<IdentifiedScene> edited = identifiedSceneOf(level);
  if (!edited) return edited.error();
  Result<detail::Revision> revision = detail::reviseScene(*text_, *edited);
  if (!revision) return detail::inFile(file_.get(), revision.error());
  auto paired = pairText(file_, std::move(revision->text), *std::move(edited));
  if (!paired) return paired.error();
  Result<> written = detail::replaceFile(file_.get(), (*paired)->text);
  if (written) text_ = *std::move(paired);
  return written;
}

Error locateInFile(const Path& file, const Error& refusal) {
  const Result<std::string> text = textOfLevel(file);
  const Result<detail::JsonDocument> document =
      text ? detail::parseJson(*text, detail::limitsFor({}, text->size()), "scene") : text.error();
  return detail::inFile(file.get(), document ? detail::withLine(*document, refusal) : refusal);
}

Result<OpenLevel> openLevel(const Path& file, const AdapterFactory& makeAdapter,
                            const std::function<void(const Diagnostic&)>& onDiagnostic,
                            const std::function<void(PhysicsWorld&)>& prepare) {
  Result<Scene> scene = readScene(file);
  if (!scene) return scene.error();
  const auto create = [&] {
    Result<PhysicsWorld> made =
        PhysicsWorld::create(makeAdapter ? makeAdapter() : nullptr, scene->options);
    if (made && prepare) prepare(*made);
    return made;
  };
  scene->options.onDiagnostic = [](const Diagnostic&) {};  // the other world says it all
  Result<PhysicsWorld> spare = create();
  if (!spare) return locateInFile(file, spare.error());
  scene->options.onDiagnostic = onDiagnostic;
  Result<PhysicsWorld> world = create();
  if (!world) return world.error();
  if (const Result<SceneIds> added = addScene(*world, *scene); !added)
    return locateInFile(file, added.error());
  Result<LevelFile> tracked = LevelFile::track(file, *world);
  if (!tracked) return tracked.error();
  return OpenLevel{*std::move(tracked), *std::move(world), *std::move(spare)};
}

}  // namespace keel::io
