// A scene on Jolt with no Keel in between, under the settings that Keel's adapter uses.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "simulation.hpp"

namespace keel::bench {
namespace {

constexpr float kConvexRadius = 0.02F;
constexpr float kPenetrationSlop = 0.005F;

constexpr JPH::ObjectLayer kStaticLayer = 0;
constexpr JPH::ObjectLayer kMovingLayer = 1;

/// One tree for static bodies and one for the rest. Static bodies never look for contacts, so
/// Jolt's default filters, which accept everything, are the fastest there are.
class Layers final : public JPH::BroadPhaseLayerInterface {
 public:
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
  }
};

JPH::Vec3 toJolt(Vec3 v) { return {v.x, v.y, v.z}; }

class BareJolt final : public Simulation, private JPH::ContactListener {
 public:
  explicit BareJolt(const Scene& scene) : temp_(2048 * contactCapacity(scene)) {
    system_.Init(static_cast<JPH::uint>(scene.bodies.size()), 0, contactCapacity(scene),
                 contactCapacity(scene), layers_, layerFilter_, pairFilter_);
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = scene.sleep;
    settings.mPenetrationSlop = kPenetrationSlop;
    system_.SetPhysicsSettings(settings);
    system_.SetContactListener(this);
    addBodies(scene);
  }

  bool step(GameState& game) override {
    game_ = &game;
    const JPH::EPhysicsUpdateError error = system_.Update(kStepSeconds, 1, &temp_, &jobs_);

    const JPH::BodyID* active = system_.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    const JPH::uint32 count = system_.GetNumActiveBodies(JPH::EBodyType::RigidBody);
    for (JPH::uint32 index = 0; index < count; ++index) {
      const JPH::Body& body = bodyOf(active[index]);
      const JPH::Vec3 p = body.GetPosition();
      const JPH::Quat q = body.GetRotation();
      game.poses[body.GetUserData()] = {{p.GetX(), p.GetY(), p.GetZ()},
                                        {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}};
    }
    return error == JPH::EPhysicsUpdateError::None;
  }

 private:
  /// Jolt clears its tables in every step, so they are no larger than the scenes need.
  static JPH::uint contactCapacity(const Scene& scene) {
    return 4 * static_cast<JPH::uint>(scene.bodies.size());
  }

  void addBodies(const Scene& scene) {
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    std::vector<JPH::BodyID> ids;
    JPH::Ref<JPH::BoxShape> box;
    for (const BodyDesc& desc : scene.bodies) {
      const JPH::Vec3 half = toJolt(desc.colliders[0].shape.as<Box>()->halfExtents);
      if (box == nullptr || box->GetHalfExtent() != half) {
        box = new JPH::BoxShape(half, kConvexRadius);
        box->SetDensity(1);
      }
      const bool dynamic = desc.type == BodyType::Dynamic;
      JPH::BodyCreationSettings settings(
          box, toJolt(desc.position), JPH::Quat::sIdentity(),
          dynamic ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
          dynamic ? kMovingLayer : kStaticLayer);
      settings.mFriction = MaterialDesc{}.friction;
      settings.mLinearDamping = desc.linearDamping;
      settings.mAngularDamping = desc.angularDamping;
      settings.mUserData = desc.userData;
      ids.push_back(bodies.CreateBody(settings)->GetID());
    }
    const auto count = static_cast<int>(ids.size());
    bodies.AddBodiesFinalize(ids.data(), count, bodies.AddBodiesPrepare(ids.data(), count),
                             JPH::EActivation::Activate);
  }

  const JPH::Body& bodyOf(JPH::BodyID id) const {
    return *system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
  }

  void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold&,
                      JPH::ContactSettings&) override {
    game_->starts.push_back({a.GetUserData(), b.GetUserData()});
  }

  void OnContactRemoved(const JPH::SubShapeIDPair& pair) override {
    game_->ends.push_back(
        {bodyOf(pair.GetBody1ID()).GetUserData(), bodyOf(pair.GetBody2ID()).GetUserData()});
  }

  Layers layers_;
  JPH::ObjectVsBroadPhaseLayerFilter layerFilter_;
  JPH::ObjectLayerPairFilter pairFilter_;
  JPH::TempAllocatorImplWithMallocFallback temp_;
  JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
  JPH::PhysicsSystem system_;
  GameState* game_{};
};

}  // namespace

std::unique_ptr<Simulation> onBareJolt(const Scene& scene) {
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }
  return std::make_unique<BareJolt>(scene);
}

}  // namespace keel::bench
