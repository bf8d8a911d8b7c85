// The portable part of a snapshot, as it is stored: plain lists in ascending id, with nothing that
// can be derived and nothing that depends on how the core lays its state out.
//
// Bytes, comparisons and restores into another world all go through it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/configuration.hpp"
#include "core/state.hpp"

namespace keel::detail {

struct SavedMaterial {
  MaterialId id{};
  MaterialDesc desc{};
};

struct SavedBody {
  BodyId id{};
  std::string name{};
  Vec3 position{};  ///< This and `linearVelocity` are in the world's units.
  Quat rotation{};
  Vec3 linearVelocity{}, angularVelocity{};
  Vec3 siPosition{}, siLinearVelocity{};
  bool sleeping{}, reportedSleeping{};
  BodySettings settings{};
  MassProperties massProperties{};
  std::vector<BodyId> ignoredBodies{};
  std::uint64_t userData{};
};

struct SavedCollider {
  ColliderId id{};
  BodyId body{};
  ColliderDesc desc{};
};

struct SavedJoint {
  JointId id{};
  JointDesc desc{};
  float nearAngle{};
  NearLimit nearLimit{};
};

struct SavedField {
  FieldId id{};
  FieldDesc desc{};
  std::uint64_t editedFor{};
};

struct SavedCharacter {
  CharacterId id{};
  BodyId body{};
  CharacterDesc desc{};  ///< Without what its body and its collider hold.
  GroundState groundState{};
};

struct SavedActivity {
  BodyId id{};
  float turned{};
  bool mustPublish{}, teleported{};
};

/// The lists that State has too mean the same, and keep its order.
struct Image {
  std::vector<SavedBody> bodies{};
  std::vector<SavedCollider> colliders{};
  std::vector<SavedJoint> joints{};
  std::vector<SavedMaterial> materials{};
  std::vector<SavedField> fields{};
  std::vector<SavedCharacter> characters{};
  std::vector<Command> commands{};
  std::vector<TickMove> tickMoves{};
  std::vector<Pair> contacts{}, triggers{};
  std::vector<SavedActivity> active{};
  std::vector<ColliderId> edited{};
  std::vector<Party> removedColliders{};
  std::vector<BodyId> fallen{};
  std::vector<SerialSet::Word> brokenJoints{};
  Vec3 gravity{}, siGravity{};
  Origin origin{};
  std::uint64_t stepCount{};
  double time{};
  float lastDt{};
  std::uint64_t geometryRevision{};
  IdCounters bodyIds{}, colliderIds{}, jointIds{}, materialIds{}, fieldIds{}, characterIds{};
  Configuration options{};
  std::uint64_t stateHash{};
};

/// The tables' hashes must be up to date.
Image imageOf(const State& state, const Configuration& configuration);

/// Checks everything in an image, as input from outside, for a world with the same dimension and
/// units. Empty after refusing through `check`. It leaves that world's state alone.
std::optional<State> stateFrom(const Image& image, World& world, Checker& check);

}  // namespace keel::detail
