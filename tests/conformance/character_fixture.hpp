// What the suites for characters share: a game's tick, and the parts of a level.
#pragma once

#include <cmath>
#include <stdexcept>
#include <vector>

#include "conformance/fixture.hpp"

namespace keel::conformance {

// The defaults of a description.
inline constexpr float kRadius = 0.3F;
inline constexpr float kHeight = 1.8F;
inline constexpr float kSkin = 0.01F;
inline constexpr float kStep = 0.3F;
inline constexpr float kMass = 80;
inline constexpr float kStrength = 500;

/// On a character's place: it rests within a tenth of its skin, and casts err by about as much.
inline constexpr float kPlace = 0.002F;

constexpr float degrees(float angle) { return angle * kPi / 180; }

class CharacterTest : public WorldTest {
 protected:
  void SetUp() override {
    open();
    KEEL_NEEDS(QueryType::ShapeCast, QueryType::Overlap, ShapeType::Capsule, Need::Crates);
  }

  static ShapeType surface() { return planar() ? ShapeType::Polyline : ShapeType::TriangleMesh; }

  Character spawn(const CharacterDesc& desc = {}) {
    const Result<Character> added = world->addCharacter(desc);
    if (!added) throw std::runtime_error(added.error().message);
    return *added;
  }

  /// One that has been put down on whatever is just below `feet`.
  Character stand(Vec3 feet = {}, CharacterDesc desc = {}) {
    desc.position = feet + Vec3{0, 0.05F};
    const Character character = spawn(desc);
    tick(character, {0, -30});
    return character;
  }

  MoveResult move(Character character, Vec3 velocity, const MoveOptions& options = {}) const {
    const Result<MoveResult> moved = character.moveAndSlide(velocity, tickSeconds, options);
    if (!moved) throw std::runtime_error(moved.error().message);
    return *moved;
  }

  MoveResult tick(Character character, Vec3 velocity, const MoveOptions& options = {}) {
    const MoveResult moved = move(character, velocity, options);
    step(stepsInTick, tickSeconds / static_cast<float>(stepsInTick));
    return moved;
  }

  /// Ticks under gravity at this level velocity, starting at its vertical one. Each result's hits
  /// are dropped, since they would not last.
  std::vector<MoveResult> walk(Character character, Vec3 velocity, int ticks) {
    std::vector<MoveResult> path;
    for (int done = 0; done < ticks; ++done) {
      velocity.y -= kG * tickSeconds;
      path.push_back(tick(character, velocity));
      path.back().hits = {};
      velocity.y = path.back().velocity.y;
    }
    return path;
  }

  int ticksIn(float seconds) const { return static_cast<int>(std::lround(seconds / tickSeconds)); }

  static bool alwaysGrounded(const std::vector<MoveResult>& path) {
    return std::ranges::all_of(path, &MoveResult::grounded);
  }

  /// A static box between two corners in the plane, 20 m deep.
  static Sketch block(Vec3 low, Vec3 high) {
    const Vec3 half = (high - low) / 2 + Vec3{0, 0, 10};
    return fixed(planar() ? Shape(Rectangle{half}) : Shape(Box{half}), (low + high) / 2);
  }

  /// A slab whose top rises along +X through `foot`, for `run` metres of its own either way.
  static Sketch slope(float angle, Vec3 foot = {}, float run = 20) {
    const Quat turn = Quat::fromAngle(angle);
    return block({-run, -1}, {run, 0})
        .with(&BodyDesc::position, foot + turn * Vec3{0, -0.5F})
        .with(&BodyDesc::rotation, turn);
  }

  /// A hollow surface through the points, solid on their left, in strips 1 m deep.
  static Sketch sheet(const std::vector<Vec3>& profile) {
    if (planar()) return fixed(Polyline{profile});
    constexpr std::uint32_t kRows = 7;
    TriangleMesh mesh;
    for (const Vec3 point : profile) {
      for (std::uint32_t row = 0; row < kRows; ++row) {
        const auto at = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.push_back(point + Vec3{0, 0, static_cast<float>(row) - 3});
        if (at < kRows || row == 0) continue;
        mesh.indices.insert(mesh.indices.end(),
                            {at - kRows - 1, at - kRows, at, at - kRows - 1, at, at - 1});
      }
    }
    return fixed(mesh);
  }

  float tickSeconds{kDt};
  int stepsInTick{1};
};

}  // namespace keel::conformance
