// A scene on Jolt with no Keel in between, under the settings that Keel's adapter uses unless the
// scene asks for Jolt's own.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/StreamWrapper.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <sstream>

#include "jolt_layers.hpp"
#include "simulation.hpp"

namespace keel::bench {
namespace {

constexpr float kConvexRadius = 0.02F;

/// The links of a chain are numbered in order, and neighbours do not collide.
class Links final : public JPH::GroupFilter {
 public:
  bool CanCollide(const JPH::CollisionGroup& a, const JPH::CollisionGroup& b) const override {
    return a.GetGroupID() + 1 != b.GetGroupID() && b.GetGroupID() + 1 != a.GetGroupID();
  }
};

Vec3 toKeel(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

std::unique_ptr<JPH::JobSystem> makeJobs(int threads) {
  if (threads == 1) return std::make_unique<JPH::JobSystemSingleThreaded>(JPH::cMaxPhysicsJobs);
  return std::make_unique<JPH::JobSystemThreadPool>(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers,
                                                    threads - 1);
}

/// Jolt clears its tables in every step, so they are no larger than the scene needs.
JPH::uint contactCapacity(const Scene& scene) {
  const auto moving = std::ranges::count(scene.bodies, BodyType::Dynamic, &BodyDesc::type);
  return 1024 + 4 * static_cast<JPH::uint>(moving) - 3 * static_cast<JPH::uint>(scene.sleepers);
}

/// Keel gives each contact a slop by the size of its bodies. Jolt has one for all, so the thinnest
/// body decides.
float penetrationSlop(const Scene& scene) {
  float thickness = 1;
  for (const BodyDesc& body : scene.bodies) {
    if (body.type != BodyType::Dynamic) continue;
    const JPH::Vec3 half = toJolt(body.colliders[0].shape.as<Box>()->halfExtents);
    thickness = std::min(thickness, 2 * half.ReduceMin());
  }
  return 0.008F * thickness;
}

class BareJolt final : public Simulation, private JPH::ContactListener {
 public:
  explicit BareJolt(const Scene& scene)
      : temp_(2048 * contactCapacity(scene)),
        jobs_(makeJobs(scene.threads)),
        continuous_(scene.continuous),
        defaults_(scene.solverDefaults) {
    // The spare bodies are for the tree's nodes, which respawning uses up.
    system_.Init(static_cast<JPH::uint>(scene.bodies.size() + 4 * scene.respawned), 0,
                 2 * contactCapacity(scene), contactCapacity(scene), layers_, layerFilter_,
                 pairFilter_);
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = scene.sleep;
    if (!defaults_) {
      settings.mPenetrationSlop = penetrationSlop(scene);
      settings.mBodyPairCacheCosMaxDeltaRotationDiv2 = 0.9999995F;
      settings.mContactPointPreserveLambdaMaxDistSq = JPH::Square(0.003F);
    }
    system_.SetPhysicsSettings(settings);
    system_.SetContactListener(this);
    ids_.resize(scene.bodies.size());
    add(scene.bodies);
    for (const Hinge& hinge : scene.hinges) add(hinge);
  }

  bool step(GameState& game) override {
    game_ = &game;
    const JPH::EPhysicsUpdateError error = system_.Update(kStepSeconds, 1, &temp_, jobs_.get());

    const JPH::BodyID* active = system_.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    const JPH::uint32 count = system_.GetNumActiveBodies(JPH::EBodyType::RigidBody);
    for (JPH::uint32 index = 0; index < count; ++index) {
      const JPH::Body& body = bodyOf(active[index]);
      const JPH::Quat q = body.GetRotation();
      game.poses[body.GetUserData()] = {toKeel(body.GetPosition()),
                                        {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}};
    }
    return error == JPH::EPhysicsUpdateError::None;
  }

  void cast(std::span<const Ray> rays, GameState& game) override {
    for (const Ray& ray : rays) {
      const JPH::RRayCast line(toJolt(ray.origin), toJolt(ray.direction * ray.maxDistance));
      JPH::RayCastResult hit;
      if (!system_.GetNarrowPhaseQueryNoLock().CastRay(line, hit)) continue;
      const JPH::Body& body = bodyOf(hit.mBodyID);
      const JPH::Vec3 point = line.GetPointOnRay(hit.mFraction);
      game.hits.push_back({body.GetUserData(), toKeel(point),
                           toKeel(body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point))});
    }
  }

  void respawn(std::span<const BodyDesc> bodies) override {
    const auto first = ids_.begin() + static_cast<std::ptrdiff_t>(bodies.front().userData);
    const auto count = static_cast<int>(bodies.size());
    batch_.assign(first, first + count);
    system_.GetBodyInterfaceNoLock().RemoveBodies(batch_.data(), count);
    system_.GetBodyInterfaceNoLock().DestroyBodies(batch_.data(), count);
    add(bodies);
  }

 private:
  void add(std::span<const BodyDesc> descs) {
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    batch_.clear();
    for (const BodyDesc& desc : descs) {
      const JPH::Vec3 half = toJolt(desc.colliders[0].shape.as<Box>()->halfExtents);
      if (box_ == nullptr || box_->GetHalfExtent() != half) {
        const float radius = std::min(kConvexRadius, half.ReduceMin() / 20);
        box_ = new JPH::BoxShape(half, defaults_ ? JPH::cDefaultConvexRadius : radius);
        box_->SetDensity(1);
      }
      const bool dynamic = desc.type == BodyType::Dynamic;
      JPH::BodyCreationSettings settings(
          box_, toJolt(desc.position), JPH::Quat::sIdentity(),
          dynamic ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
          dynamic ? kMovingLayer : kStaticLayer);
      settings.mLinearVelocity = toJolt(desc.linearVelocity);
      settings.mFriction = 0.5F;
      settings.mRestitution = desc.colliders[0].restitution.value_or(0);
      if (continuous_) settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
      if (desc.lockRotation.z)
        settings.mAllowedDOFs = JPH::EAllowedDOFs::TranslationX | JPH::EAllowedDOFs::TranslationY |
                                JPH::EAllowedDOFs::TranslationZ;
      settings.mLinearDamping = desc.linearDamping;
      settings.mAngularDamping = desc.angularDamping;
      settings.mGravityFactor = desc.gravityScale;
      settings.mAllowSleeping = desc.canSleep;
      settings.mIsSensor = desc.colliders[0].sensor;
      settings.mUserData = desc.userData;
      batch_.push_back(ids_[desc.userData] = bodies.CreateBody(settings)->GetID());
    }
    const auto count = static_cast<int>(batch_.size());
    bodies.AddBodiesFinalize(batch_.data(), count, bodies.AddBodiesPrepare(batch_.data(), count),
                             JPH::EActivation::Activate);
  }

  void add(const Hinge& hinge) {
    JPH::HingeConstraintSettings settings;
    settings.mPoint1 = settings.mPoint2 = toJolt(hinge.anchor);
    settings.mHingeAxis1 = settings.mHingeAxis2 = JPH::Vec3::sAxisZ();
    system_.AddConstraint(settings.Create(bodyOf(ids_[hinge.a]), bodyOf(ids_[hinge.b])));
    for (const std::uint32_t end : {hinge.a, hinge.b})
      bodyOf(ids_[end]).SetCollisionGroup({links_, end, 0});
  }

  JPH::Body& bodyOf(JPH::BodyID id) const {
    return *system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
  }

  void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold&,
                      JPH::ContactSettings&) override {
    const std::lock_guard lock(mutex_);
    game_->starts.push_back({a.GetUserData(), b.GetUserData()});
  }

  void OnContactRemoved(const JPH::SubShapeIDPair& pair) override {
    const std::lock_guard lock(mutex_);
    game_->ends.push_back(
        {bodyOf(pair.GetBody1ID()).GetUserData(), bodyOf(pair.GetBody2ID()).GetUserData()});
  }

  Layers layers_;
  JPH::ObjectVsBroadPhaseLayerFilter layerFilter_;
  JPH::ObjectLayerPairFilter pairFilter_;
  JPH::RefConst<JPH::GroupFilter> links_{new Links};
  JPH::TempAllocatorImplWithMallocFallback temp_;
  std::unique_ptr<JPH::JobSystem> jobs_;
  bool continuous_, defaults_;
  JPH::PhysicsSystem system_;
  JPH::Ref<JPH::BoxShape> box_;
  std::vector<JPH::BodyID> ids_, batch_;
  std::mutex mutex_;
  GameState* game_{};
};

void startJolt() {
  if (JPH::Factory::sInstance != nullptr) return;
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
}

}  // namespace

std::unique_ptr<Simulation> onBareJolt(const Scene& scene) {
  startJolt();
  return std::make_unique<BareJolt>(scene);
}

std::function<void()> bareJoltRestore(const TriangleMesh& mesh) {
  startJolt();
  JPH::VertexList vertices;
  JPH::IndexedTriangleList triangles;
  for (const Vec3 vertex : mesh.vertices) vertices.emplace_back(vertex.x, vertex.y, vertex.z);
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3)
    triangles.emplace_back(mesh.indices[at], mesh.indices[at + 1], mesh.indices[at + 2], 0);
  const auto bytes = std::make_shared<std::stringstream>();
  JPH::StreamOutWrapper out(*bytes);
  JPH::MeshShapeSettings(vertices, triangles).Create().Get()->SaveBinaryState(out);
  return [bytes] {
    JPH::StreamInWrapper in(bytes->seekg(0));
    if (!JPH::Shape::sRestoreFromBinaryState(in).IsValid()) std::abort();
  };
}

}  // namespace keel::bench
