// Chooses the velocities of a crowd's members for one tick. All is in mesh space.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "crates.hpp"

namespace keel::nav::detail {

/// A member during one tick.
struct Pedestrian {
  static constexpr std::size_t kMaxNeighbours = 6;

  std::span<const std::uint16_t> neighbours() const { return {nearest.data(), neighbourCount}; }

  /// Whether the crowd decides where it goes. On a link or off the mesh, the game does.
  bool isSteered() const {
    return speed > 0 && member->progress.polygon && !member->progress.onLink;
  }

  Member* member{};
  Guidance guidance{};
  float speed{};
  Vec2 wanted{};    ///< The velocity that it would have if no other member were there.
  Vec2 velocity{};  ///< The result.
  std::array<std::uint16_t, kMaxNeighbours> nearest{};  ///< Other pedestrians, the nearest first.
  std::size_t neighbourCount{};
};

/// Returns how far a member looks for others and for crates.
inline float sightOf(const Walker& walker) { return 10 * walker.radius; }

/// A member on a detour sees crates this many times as far, or it would lose sight of the reason
/// for its detour, and turn back.
inline constexpr float kFarSight = 2;

/// Finds each pedestrian's neighbours, and gives it a velocity that keeps clear of them and of the
/// crates for the next second or two, if there is one.
void avoid(std::span<Pedestrian> pedestrians, std::span<const Crate> crates, const Baked& baked,
           float dt);

/// Corrects the velocities so that no pedestrian walks into another, or off the mesh.
void giveWay(std::span<Pedestrian> pedestrians, const Baked& baked, float dt);

}  // namespace keel::nav::detail
