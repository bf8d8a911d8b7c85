// What the pointer does in the host's view, and what is drawn over it. The ImGui side of it is in
// view/overlay.cpp.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "drag.hpp"

namespace keel::detail::panel {

struct Model;

enum class Tool { Pull, Move, Turn, Resize };

/// A line through pixels, or the convex area inside it.
struct Stroke {
  std::vector<Vec3> pixels;
  Color color;
  float width{};  ///< 0 fills it.
};

struct Pointer {
  Vec3 pixel;
  bool isOver{};   ///< Whether it is over the view, with nothing between.
  bool isHeld{};   ///< Whether its button went down over the view, and is still down.
  bool extends{};  ///< Whether a click adds to the selection, or takes from it.
  bool cancels{};
  std::optional<Snap> snap{};
};

class Viewport {
 public:
  /// Runs one frame, and returns what to draw.
  std::vector<Stroke> update(Model& model, PhysicsWorld& world, const Projection& view,
                             const Pointer& pointer);

  /// Gives the body that is being pulled its force for the next step.
  void applyPull(PhysicsWorld& world) const;

  /// The view as it last was, if there has been one.
  const std::optional<Projection>& lastView() const { return view_; }

 private:
  struct Editing {
    GripDrag drag;
    Plan inWorld{}, inLevel{};
    std::vector<std::pair<BodyId, Pose>> held{};  // dynamic bodies, which would otherwise fall
    std::optional<Amount> made{};
  };

  struct Pull {
    BodyId body;
    Vec3 onBody, target, normal;
  };

  void press(Model& model, PhysicsWorld& world, const Pointer& pointer, const Grip* grip);
  void beginEditing(Model& model, PhysicsWorld& world, const Grip& grip);
  void edit(Model& model, PhysicsWorld& world, const Pointer& pointer);
  void release(Model& model, PhysicsWorld& world, const Pointer& pointer);

  std::optional<Projection> view_;
  std::optional<Vec3> pressedAt_;
  bool hasMoved_{}, isBoxing_{}, wasUnsaved_{};
  PanelSelection clicked_;  // What a click that does not move selects alone.
  std::optional<Editing> editing_;
  std::optional<Pull> pull_;
};

}  // namespace keel::detail::panel
