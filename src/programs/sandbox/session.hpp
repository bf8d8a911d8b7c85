// One open file: a scene to simulate and tune, or a replay to watch.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "keel/imgui/tuning_panel.hpp"
#include "keel/io/gltf.hpp"
#include "keel/io/level_file.hpp"
#include "keel/replay.hpp"
#include "programs/sandbox/controls.hpp"

namespace keel::sandbox {

/// How files are opened.
struct Opening {
  std::string solver{kAutoSolver};
  io::GltfOptions gltf{};
};

class Session {
 public:
  /// Opens a file as a replay if it is one, and otherwise as a scene.
  static Result<std::unique_ptr<Session>> open(const std::filesystem::path& file,
                                               const Opening& how);

  PhysicsWorld& world() { return player ? player->world() : *world_; }
  const std::filesystem::path& file() const { return file_; }

  void advance(double frameSeconds);
  void step(float dt = 1.0F / 60);

  TuningPanel panel;
  std::optional<ReplayPlayer> player;
  Walkers walkers;
  Drivers drivers;

 private:
  Result<> openScene();
  Result<> loadScene();
  Result<> openReplay();
  bool takeChangeOnDisk();
  std::filesystem::path savedAs() const;
  std::string lossOnSave(const PhysicsWorld& level) const;
  Result<> save(const PhysicsWorld& level);

  std::filesystem::path file_;
  Opening how_;
  std::filesystem::file_time_type written_;  // For a glTF file.
  std::optional<io::LevelFile> levelFile_;   // Empty for a glTF file or a replay.
  std::optional<PhysicsWorld> world_;
  FixedStepper stepper_;
};

}  // namespace keel::sandbox
