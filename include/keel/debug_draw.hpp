// Draws a world as coloured lines, for any renderer.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "keel/capabilities.hpp"
#include "keel/ids.hpp"
#include "keel/math.hpp"

namespace keel {

class PhysicsWorld;

/// An sRGB colour with straight (not premultiplied) alpha.
struct Color {
  std::uint8_t r{}, g{}, b{}, a{255};

  bool operator==(const Color&) const = default;
};

enum class DebugLayer {
  Shapes,  ///< Solid colliders, apart from characters'. A one-way collider shows its side.
  Sensors,
  Characters,  ///< Each character's shape and ground normal.
  Joints,      ///< Anchors, axes and limits.
  Fields,      ///< Volumes, and arrows for the laws that have a direction or a centre.
  Contacts,    ///< A point and a normal where two colliders touch, awake or asleep.
  CentersOfMass,
  Velocities,
  Vehicles,  ///< Wheels, their travel, and the load on each.
};

/// The colours of a debug drawing. The defaults suit a dark background.
struct DebugPalette {
  Color staticBody{132, 145, 163}, kinematicBody{94, 178, 255};
  Color awakeBody{255, 176, 82}, sleepingBody{156, 132, 214}, disabledBody{132, 145, 163, 90};
  Color sensor{88, 214, 141}, occupiedSensor{214, 255, 112};
  Color character{255, 128, 178}, airborneCharacter{255, 208, 228};
  Color joint{84, 226, 226}, jointLimit{255, 232, 110};
  Color field{122, 160, 255, 170};
  Color contact{255, 92, 92}, centerOfMass{240, 240, 240}, velocity{170, 255, 190};
  Color highlight{255, 255, 255};
  Color wheel{255, 214, 160}, slidingWheel{255, 110, 84};
};

/// One line segment, in world space and the world's units. A 2D world's lines lie in XY.
struct DebugLine {
  Vec3 from{}, to{};
  Color color{};
  DebugLayer layer{};
  BodyId body{};  ///< The body that the line belongs to, or null.
};

struct DebugDrawOptions {
  EnumSet<DebugLayer> layers{DebugLayer::Shapes, DebugLayer::Sensors, DebugLayer::Characters,
                             DebugLayer::Joints, DebugLayer::Fields,  DebugLayer::Vehicles};

  /// The culling box. A line whose bounding box lies outside it is skipped; no line is clipped. A
  /// 2D world ignores its depth. Omitted: everything is drawn.
  std::optional<Aabb> view{};

  std::optional<float> markSize{};  ///< Size of anchors, normals and arrows. Omitted: 0.25 m.
  float velocitySeconds{0.1F};      ///< A velocity is drawn as the distance covered in this time.
  BodyId highlighted{};
  DebugPalette palette{};
};

/// Calls `sink` with each line, in the same order for the same world. It shows the world as it is
/// now, with every edit, and changes nothing. It costs a little for every body, seen or not. A
/// collider in no group, which nothing can touch or find, is left out.
///
/// The sink may read and query the world; writes from it are refused.
void debugDraw(const PhysicsWorld& world, const std::function<void(const DebugLine&)>& sink,
               const DebugDrawOptions& options = {});

}  // namespace keel
