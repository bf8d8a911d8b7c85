// The handles in the view. "Grip" keeps them apart from a world's handles.
#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "change.hpp"
#include "projection.hpp"

namespace keel::detail::panel {

/// How far a grip has been dragged, after snapping: `shift` if it is free, and otherwise `by`.
struct Amount {
  Vec3 shift;
  float by{};

  bool operator==(const Amount&) const = default;
};

/// The changes that a drag makes in one world, from the values that it had when the drag began.
class Plan {
 public:
  /// Has the field set to `valueFor(description, amount)`, if the object exists.
  template <class Tag, class Desc, class Value, class F>
  void set(const Stage& stage, Id<Tag> key, Value Desc::*field, const F& valueFor) {
    if (!stage.find<Desc>(key).valid()) return;
    steps_.emplace_back([key, field, valueFor, change = changeOf(stage, key, field),
                         start = stage.find<Desc>(key).desc(),
                         origin = stage.world.origin()](const Amount& amount) {
      return Change{change.what, change.before,
                    setterOf(key, field, Value(valueFor(start, amount)), origin)};
    });
  }

  std::vector<Change> changesFor(const Amount& amount) const {
    std::vector<Change> changes;
    changes.reserve(steps_.size());
    for (const auto& step : steps_) changes.push_back(step(amount));
    return changes;
  }

 private:
  std::vector<std::function<Change(const Amount&)>> steps_;
};

struct Grip {
  /// A grip moves freely in the plane through `at`, along `axis`, or about `axis` through `center`.
  enum class Motion { Free, Along, About };
  enum class Look { Dot, Square, Arrow, Ring };

  const char* label{};
  Motion motion{};
  Look look{};
  Vec3 center{};  ///< Where its stem or its ring is drawn from.
  Vec3 at{};
  Vec3 axis{};  ///< A unit vector. For a free grip it is the plane's normal, along a world axis.
  Color color{};

  /// The quantity that the grip changes, which is what snaps, and the range that it keeps to.
  float value{}, least{-kInfinity}, most{kInfinity};

  std::function<void(const Stage&, Plan&)> plan{};
};

/// What grips are made from.
struct GripScene {
  const Stage& stage;  ///< The simulation.
  const Projection& view;
  std::vector<PanelSelection>
      keys;  ///< The selection, which is not empty. The first has the grips.
  bool planar{};

  /// Returns the length of an arrow at that point, which is always the same on the screen.
  float reachAt(Vec3 point) const;

  /// Returns a grip that moves over the ground, or across the view if that is nearly level.
  Grip freeGrip(const char* label, Vec3 at, Color color) const;
};

inline constexpr std::array<Color, 3> kAxisColors{
    {{240, 90, 90}, {120, 220, 100}, {100, 150, 255}}};

/// Returns the pose that stands for an object in the view. A field without a place has none.
std::optional<Pose> placeOf(const Stage& stage, PanelSelection key);

/// Returns a joint's two frames, in world space.
JointFrames worldFramesOf(PhysicsWorld& world, const JointDesc& joint);

/// Returns the grip that moves the selection when it is held at `at`.
Grip bodilyGrip(const GripScene& scene, Vec3 at);

void addMoveGrips(const GripScene& scene, std::vector<Grip>& grips);
void addTurnGrips(const GripScene& scene, std::vector<Grip>& grips);
void addResizeGrips(const GripScene& scene, std::vector<Grip>& grips);
void addJointGrips(const GripScene& scene, std::vector<Grip>& grips);

}  // namespace keel::detail::panel
