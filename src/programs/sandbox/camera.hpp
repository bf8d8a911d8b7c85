// A camera that orbits a point in 3D, and pans and zooms in 2D.
#pragma once

#include "keel/debug_draw.hpp"
#include "keel/imgui/tuning_panel.hpp"
#include "keel/world.hpp"

namespace keel::sandbox {

class Camera {
 public:
  /// Looks at the whole world, or at what moves if the level is far larger.
  void fit(PhysicsWorld& world);

  /// Looks at `target` along -Z. Call `fit` once before.
  void follow(Vec3 target, float halfHeight);
  void setAspect(float widthOverHeight) { aspect_ = widthOverHeight; }

  // Screen positions and drags are in half heights of the view, from its middle, with Y up.
  void orbit(Vec3 drag);
  void pan(Vec3 drag);
  void zoom(float notches, Vec3 about);

  /// Sets OpenGL's projection and model-view matrices, and returns the two as one.
  PanelCamera load() const;

  /// Half the view's height, at the point that it looks at.
  float halfHeight() const { return halfHeight_; }
  std::optional<Aabb> view() const;

 private:
  Quat turn() const;
  Vec3 eye() const;

  bool planar_{};
  Quat upright_;  // takes +Y to the world's up
  Vec3 target_;
  float halfHeight_{5}, yaw_{}, pitch_{}, aspect_{1};
};

}  // namespace keel::sandbox
