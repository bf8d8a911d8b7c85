// Jolt's CharacterVirtual with an inner body, and no Keel in between.
#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "arena.hpp"

namespace keel::bench {
namespace {

constexpr float kRadius = 0.3F;
constexpr float kHeight = 1.8F;
constexpr JPH::uint kCapacity = 1024;

// An object layer is also its tree. Nothing is dynamic, so no pair needs finding in a step.
constexpr JPH::ObjectLayer kStatic = 0;
constexpr JPH::ObjectLayer kMoving = 1;

class Trees final : public JPH::BroadPhaseLayerInterface {
 public:
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(layer == kStatic ? 0 : 1);
  }
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override { return ""; }
#endif
};

JPH::Vec3 toJolt(Vec3 v) { return {v.x, v.y, v.z}; }

JPH::RefConst<JPH::Shape> toJolt(const Shape& shape) {
  if (const auto* box = shape.as<Box>()) return new JPH::BoxShape(toJolt(box->halfExtents), 0.02F);
  if (const auto* field = shape.as<HeightField>()) {
    const float span = field->scale.x;
    const float cell = span / static_cast<float>(field->columns - 1);
    const JPH::HeightFieldShapeSettings settings(field->heights.data(), {-span / 2, 0, -span / 2},
                                                 {cell, 1, cell}, field->columns);
    return settings.Create().Get();
  }
  const TriangleMesh& mesh = *shape.as<TriangleMesh>();
  JPH::TriangleList triangles;
  const auto corner = [&mesh](std::size_t at) { return toJolt(mesh.vertices[mesh.indices[at]]); };
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3)
    triangles.emplace_back(corner(at), corner(at + 1), corner(at + 2));
  return JPH::MeshShapeSettings(triangles).Create().Get();
}

class JoltArena final : public Arena {
 public:
  explicit JoltArena(const Level& level) {
    system_.Init(kCapacity, 0, kCapacity, kCapacity, trees_, treeFilter_, pairFilter_);
    for (const BodyDesc& desc : level) {
      const bool moves = desc.type != BodyType::Static;
      const auto [x, y, z, w] = desc.rotation;
      const JPH::BodyID id = bodies().CreateAndAddBody(
          {toJolt(desc.colliders[0].shape), toJolt(desc.position), JPH::Quat(x, y, z, w),
           moves ? JPH::EMotionType::Kinematic : JPH::EMotionType::Static,
           moves ? kMoving : kStatic},
          JPH::EActivation::DontActivate);
      if (moves) lift_ = id;
    }
    system_.OptimizeBroadPhase();

    settings_.mShape =
        new JPH::RotatedTranslatedShape({0, kHeight / 2, 0}, JPH::Quat::sIdentity(),
                                        new JPH::CapsuleShape(kHeight / 2 - kRadius, kRadius));
    settings_.mInnerBodyShape = settings_.mShape;
    settings_.mInnerBodyLayer = kMoving;
    settings_.mMaxSlopeAngle = kPi / 4;
    settings_.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -kRadius);
    stepping_.mStickToFloorStepDown = {0, -0.1F, 0};
    stepping_.mWalkStairsStepUp = {0, 0.3F, 0};
  }

  void addCharacter(Vec3 feet) override {
    characters_.emplace_back(
        new JPH::CharacterVirtual(&settings_, toJolt(feet), JPH::Quat::sIdentity(), &system_));
  }

  void setLiftVelocity(Vec3 velocity) override {
    bodies().SetLinearVelocity(lift_, toJolt(velocity));
  }

  // On the ground, gravity is left out: with it, the character creeps down every slope unless a
  // contact listener stops it.
  Stance walk(std::size_t index, Vec3 velocity) override {
    JPH::CharacterVirtual& character = *characters_[index];
    const JPH::Vec3 gravity(0, -kGravity, 0);
    character.UpdateGroundVelocity();
    const JPH::Vec3 fall = JPH::Vec3(0, character.GetLinearVelocity().GetY(), 0) + gravity * kTick;
    character.SetLinearVelocity(toJolt(velocity) +
                                (isGrounded(character) ? character.GetGroundVelocity() : fall));
    character.ExtendedUpdate(kTick, gravity, stepping_, {}, {}, {}, {}, temp_);

    // It keeps its shape above its position by its padding.
    const JPH::Vec3 feet = character.GetPosition();
    return {{feet.GetX(), feet.GetY() + settings_.mCharacterPadding, feet.GetZ()},
            isGrounded(character)};
  }

  void step() override { system_.Update(kTick, 1, &temp_, &jobs_); }

 private:
  static bool isGrounded(const JPH::CharacterVirtual& character) {
    return character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
  }

  JPH::BodyInterface& bodies() { return system_.GetBodyInterfaceNoLock(); }

  Trees trees_;
  JPH::ObjectVsBroadPhaseLayerFilter treeFilter_;
  JPH::ObjectLayerPairFilter pairFilter_;
  JPH::TempAllocatorImpl temp_{std::size_t{16} << 20};
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  JPH::BodyID lift_;
  JPH::CharacterVirtualSettings settings_;
  JPH::CharacterVirtual::ExtendedUpdateSettings stepping_;
  std::vector<JPH::Ref<JPH::CharacterVirtual>> characters_;
};

}  // namespace

std::unique_ptr<Arena> onCharacterVirtual(const Level& level) {
  onKeel({});  // sets Jolt up
  return std::make_unique<JoltArena>(level);
}

}  // namespace keel::bench
