#include "keel/io/level_file.hpp"

#include <utility>

#include "keel/io/scene_file.hpp"
#include "modules/io/files.hpp"
#include "modules/io/scene_limits.hpp"
#include "modules/io/scene_revision.hpp"

namespace keel::io {
namespace {

Result<std::string> textOfLevel(const Path& file) {
  return detail::readFile(file.get(), detail::kMaxSceneBytes, "scene", detail::FileContents::Text);
}

auto countsOf(const Scene& scene) {
  return std::array{scene.materials.size(), scene.bodies.size(),     scene.joints.size(),
                    scene.fields.size(),    scene.characters.size(), scene.vehicles.size()};
}

}  // namespace

// It changes nothing unless the text reads as a scene with the objects of `loaded`.
Result<> LevelFile::adopt(std::string text, Scene loaded) {
  Result<Scene> authored = parseScene(text, {}, detail::folderOf(file_.get()));
  if (!authored) return detail::inFile(file_.get(), authored.error());
  if (countsOf(*authored) != countsOf(loaded))
    return detail::inFile(
        file_.get(), {ErrorCode::InvalidArgument, "the world has other objects than the file"});
  text_ = std::move(text);
  authored_ = *std::move(authored);
  loaded_ = std::move(loaded);
  return {};
}

Result<LevelFile> LevelFile::track(const Path& file, const PhysicsWorld& level) {
  Result<std::string> text = textOfLevel(file);
  if (!text) return detail::inFile(file.get(), text.error());
  Result<Scene> loaded = sceneOf(level);
  if (!loaded) return loaded.error();
  LevelFile tracked;
  tracked.file_ = file;
  const Result<> adopted = tracked.adopt(*std::move(text), *std::move(loaded));
  return adopted ? Result<LevelFile>(std::move(tracked)) : adopted.error();
}

bool LevelFile::changedOutside() const {
  const Result<std::string> text = textOfLevel(file_);
  return text && *text != text_;
}

std::string LevelFile::lossOnSave(const PhysicsWorld& level) const {
  if (changedOutside()) return "The file has been changed elsewhere, and saving would undo that.";
  const Result<Scene> edited = sceneOf(level);
  if (!edited) return "";
  const Result<detail::Revision> revision = detail::reviseScene(text_, authored_, loaded_, *edited);
  return revision && revision->dropsComments
             ? "Saving would drop a comment that is inside an edited value."
             : "";
}

Result<> LevelFile::save(const PhysicsWorld& level) {
  Result<Scene> edited = sceneOf(level);
  if (!edited) return edited.error();
  Result<detail::Revision> revision = detail::reviseScene(text_, authored_, loaded_, *edited);
  if (!revision) return detail::inFile(file_.get(), revision.error());
  LevelFile saved;
  saved.file_ = file_;
  Result<> outcome = saved.adopt(std::move(revision->text), *std::move(edited));
  if (outcome) outcome = detail::replaceFile(file_.get(), saved.text_);
  if (outcome) *this = std::move(saved);
  return outcome;
}

}  // namespace keel::io
