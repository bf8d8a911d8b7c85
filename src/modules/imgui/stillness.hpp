// An edit of a world wakes what it disturbs, and lifts what it would bury. That is right in a game,
// but in a level it would change bodies that nobody edited, so it is taken back there.
#pragma once

#include <span>
#include <vector>

#include "keel/imgui/tuning_panel.hpp"

namespace keel::detail::panel {

class Stillness {
 public:
  /// Notes where each body is that can move, and whether it sleeps.
  explicit Stillness(PhysicsWorld& world);

  /// Puts that back, apart from what the edits were of.
  void restore(std::span<const PanelEdit> edits) const;

 private:
  struct Noted {
    RigidBody body;
    Vec3 position;
    bool sleeping{};
  };

  std::vector<Noted> bodies_;
};

}  // namespace keel::detail::panel
