// A level with characters in it, on either controller. Both get the same capsule, slope limit, step
// height and snap, which are Keel's defaults.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "keel/body_desc.hpp"

namespace keel::bench {

inline constexpr float kTick = 1.0F / 60;
inline constexpr float kGravity = 9.81F;

/// Bodies with one box, mesh or square height field each. All are static but the lift, if any.
using Level = std::vector<BodyDesc>;

struct Stance {
  Vec3 feet{};
  bool grounded{};
};

class Arena {
 public:
  virtual ~Arena() = default;

  /// Characters are numbered in the order in which they are added.
  virtual void addCharacter(Vec3 feet) = 0;

  virtual void setLiftVelocity(Vec3 velocity) = 0;

  /// One tick at this level velocity, under gravity, in the way that the controller's manual says.
  virtual Stance walk(std::size_t character, Vec3 velocity) = 0;

  virtual void step() = 0;
};

std::unique_ptr<Arena> onKeel(const Level& level);
std::unique_ptr<Arena> onCharacterVirtual(const Level& level);

// levels.cpp

/// A static box between two corners.
BodyDesc block(Vec3 low, Vec3 high);

/// Square, centred on the origin, with a sample every `cell` metres.
HeightField hills(float span, float cell, float height);
TriangleMesh meshOf(const HeightField& field);

/// Prints how each does on each obstacle, and returns whether Keel is nowhere worse.
bool runCourse();

/// Prints what 200 characters cost on each, and returns whether both did the same work.
bool timeCrowds();

}  // namespace keel::bench
