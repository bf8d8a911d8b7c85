// Seeded arguments for any call: values, descriptions and ids.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <tuple>
#include <vector>

#include "keel/keel.hpp"

namespace keel::stress {

/// What a roll may give besides what a sane game would pass.
enum class Temper {
  Tame,
  Faulty,   ///< Stale ids, and numbers that are negative, zero or not finite.
  Extreme,  ///< Those, and numbers of any size, of which many are accepted.
};

/// The ids that a world has had, whether or not it still does.
class PastIds {
 public:
  void note(PhysicsWorld& world);

  template <class Key>
  const std::vector<Key>& of() const {
    return std::get<std::vector<Key>>(ids_);
  }

 private:
  std::tuple<std::vector<BodyId>, std::vector<ColliderId>, std::vector<JointId>,
             std::vector<MaterialId>, std::vector<FieldId>>
      ids_;
};

/// Call its members only where C++ fixes the order, as in braces: not as two arguments of one call.
class Dice {
 public:
  Dice(PhysicsWorld& world, const PastIds& past, std::uint64_t seed, Temper temper)
      : world_(world), past_(past), random_(seed), temper_(temper) {}

  PhysicsWorld& world() const { return world_; }
  bool planar() const { return world_.options().dimension == Dimension::Two; }
  bool tame() const { return temper_ == Temper::Tame; }

  std::uint64_t bits() { return random_(); }
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }
  bool oneIn(std::size_t count) { return below(count) == 0; }

  template <class T>
  std::optional<T> perhaps(std::size_t odds, T value) {
    return oneIn(odds) ? std::optional(value) : std::nullopt;
  }

  /// One of the first `count` enumerators, or unless tame one that does not exist.
  template <class Enum>
  Enum enumerator(std::size_t count) {
    return static_cast<Enum>(misbehaves() && oneIn(4) ? count + 1 : below(count));
  }

  float number(float low, float high);
  Vec3 vector(float size);
  Vec3 spin(float size);
  Vec3 place();
  Quat rotation();
  Pose pose() { return {place(), rotation()}; }
  Limits limits() { return {number(-2, 0), number(0, 2)}; }
  Motor motor();
  SphericalMotor sphericalMotor();
  Filter filter();

  Shape solid();
  Shape surface();
  HeightField heights();
  TileMap tileMap();
  TileRegion tiles();
  std::vector<std::uint8_t> pieceMaterials(std::size_t pieces);
  ColliderDesc colliderDesc(bool mayBeHollow = false);
  BodyDesc bodyDesc();
  MaterialDesc materialDesc();
  JointDesc jointDesc();
  FieldDesc fieldDesc();
  CharacterDesc characterDesc();
  VehicleDesc vehicleDesc();
  VehicleInput vehicleInput();

  RigidBody body() { return world_.body(pick(world_.bodies())); }
  RigidBody body(BodyType type);  ///< Of that type, if there is one.
  Collider collider();
  Joint joint() { return world_.joint(pick(world_.joints())); }
  Material material() { return world_.material(pick(world_.materials())); }
  ForceField field() { return world_.field(pick(world_.fields())); }
  Character character() { return world_.character(pick(world_.characters())); }
  Vehicle vehicle() { return world_.vehicle(pick(world_.vehicles())); }

 private:
  bool misbehaves() { return !tame() && oneIn(12); }

  template <class Key>
  Key pick(const std::vector<Key>& live) {
    const bool stray = !tame() && oneIn(4);
    if (stray && oneIn(4)) return Key::fromBits(oneIn(2) ? 0 : bits());
    const std::vector<Key>& ids = stray ? past_.of<Key>() : live;
    return ids.empty() ? Key{} : ids[below(ids.size())];
  }

  std::vector<Vec3> ring(std::size_t count);
  Shape concave();
  JointKind jointKind();
  GeneralJoint generalJoint();

  PhysicsWorld& world_;
  const PastIds& past_;
  std::mt19937_64 random_;
  Temper temper_;
};

}  // namespace keel::stress
