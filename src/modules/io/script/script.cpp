#include "keel/io/script.hpp"

#include <algorithm>
#include <utility>

#include "modules/io/files.hpp"
#include "modules/io/script/script_data.hpp"

namespace keel::io {

Script::Script(std::unique_ptr<detail::ScriptData> data) : data_(std::move(data)) {}
Script::Script(Script&& other) noexcept = default;
Script& Script::operator=(Script&& other) noexcept = default;
Script::~Script() = default;

Result<Script> Script::parse(std::string_view text, const PhysicsWorld& world) {
  namespace script = detail::script;
  constexpr int kUsualSteps = 600;
  Result<script::ScriptFile> file = script::parseFile(text, world);
  if (!file) return file.error();

  auto data = std::make_unique<detail::ScriptData>();
  data->lastStep = static_cast<std::uint64_t>(
      file->steps.value_or(std::max(kUsualSteps, script::lastNamedStep(*file))));
  data->file = *std::move(file);
  std::ranges::stable_sort(data->file.actions, {},
                           [](const script::Action& each) { return script::cueOf(each).step; });
  data->progress.resize(data->file.expect.size());
  for (const JointId id : world.joints()) data->jointNames[id] = world.joint(id).desc().name;
  for (const BodyId id : world.characters()) data->walkers[id] = script::walkerFor(world, id);
  return Script(std::move(data));
}

Result<Script> Script::read(const Path& file, const PhysicsWorld& world) {
  const Result<std::string> text =
      detail::readFile(file.get(), kMaxBytes, "script", detail::FileContents::Text);
  Result<Script> script = text ? parse(*text, world) : text.error();
  return script ? std::move(script) : detail::inFile(file.get(), script.error());
}

std::uint64_t Script::lastStep() const { return data_->lastStep; }

Result<> Script::beforeStep(PhysicsWorld& world, float dt) {
  return detail::script::act(*data_, world, dt);
}

void Script::afterStep(const PhysicsWorld& world) { detail::script::judgeStep(*data_, world); }

std::vector<CheckResult> Script::results(const PhysicsWorld& world) const {
  std::vector<CheckResult> all(data_->progress.size());
  for (std::size_t index = 0; index < all.size(); ++index)
    all[index] = detail::script::finalResult(*data_, index, world);
  return all;
}

}  // namespace keel::io
