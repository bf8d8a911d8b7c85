// Lines, arcs and arrows, from a local frame in SI units to the game's sink.
#pragma once

#include <functional>

#include "keel/debug_draw.hpp"
#include "math/bounds.hpp"

namespace keel::detail {

inline constexpr Vec3 kAxisX{1, 0, 0};
inline constexpr Vec3 kAxisY{0, 1, 0};
inline constexpr Vec3 kAxisZ{0, 0, 1};

/// What every pen of one drawing shares.
struct Canvas {
  const std::function<void(const DebugLine&)>& sink;
  Bounds view;  ///< The culling box, in metres like `mark`.
  float mark{};
  float metersPerLength{};
  bool planar{};
};

struct Pen {
  const Canvas& canvas;
  DebugLayer layer{};
  Color color{};
  BodyId body{};
  Pose frame{};

  Pen in(const Pose& other) const { return {canvas, layer, color, body, other}; }
  Pen colored(Color other) const { return {canvas, layer, other, body, frame}; }

  void line(Vec3 from, Vec3 to) const;

  /// Draws `center + u cos(angle) + v sin(angle)` for angles between `from` and `to`.
  void arc(Vec3 center, Vec3 u, Vec3 v, float from, float to) const;
  void circle(Vec3 center, Vec3 u, Vec3 v) const { arc(center, u, v, 0, 2 * kPi); }

  void arrow(Vec3 from, Vec3 to) const;
  void star(Vec3 center, float radius) const;

  /// Returns a unit vector perpendicular to `direction`; in 2D it lies in the plane if it can.
  Vec3 across(Vec3 direction) const;
};

}  // namespace keel::detail
