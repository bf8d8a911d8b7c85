#include "layout_probe.hpp"

#include <cmath>

#include "../layers.hpp"
#include "../state/saved_contacts.hpp"

namespace keel::jolt {

std::vector<std::byte> saveProbeContacts() {
  constexpr JPH::uint kRoom = 64;
  const Trees trees;
  const JPH::ObjectLayerPairFilter everyPair;
  JPH::PhysicsSystem system;
  system.Init(kRoom, 1, kRoom, kRoom, trees, trees, everyPair);
  system.SetGravity(JPH::Vec3::sZero());

  JPH::BodyCreationSettings ball(new JPH::SphereShape(1), JPH::Vec3::sZero(),
                                 JPH::Quat::sIdentity(), JPH::EMotionType::Static,
                                 layerOf(false, true));
  system.GetBodyInterface().CreateAndAddBody(ball, JPH::EActivation::DontActivate);
  ball.mMotionType = JPH::EMotionType::Dynamic;
  ball.mObjectLayer = layerOf(true, true);
  ball.mPosition = {0, 1.99F, 0};
  ball.mLinearVelocity = {0, -1, 0};
  ball.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
  ball.mMassPropertiesOverride.mMass = 1;
  system.GetBodyInterface().CreateAndAddBody(ball, JPH::EActivation::Activate);

  JPH::TempAllocatorMalloc scratch;
  JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
  system.Update(1.0F / 60, 1, &scratch, &jobs);

  std::vector<std::byte> saved;
  {
    ByteWriter writer(saved);
    saveContacts(system, writer);
  }
  return saved;
}

Result<> checkProbeContacts(std::span<const std::byte> saved) {
  ByteReader reader(saved);
  float impulse = 0;
  forEachPair(reader, [&impulse](const SavedPair& /*pair*/, ByteReader manifolds) {
    impulse += ByteReader(readManifold(manifolds).points).get<SavedPoint>().impulse;
  });
  const auto sweptHits = reader.get<std::uint32_t>();
  if (reader.finished() && sweptHits == 0 && std::abs(impulse - 1) < 0.01F) return {};
  return Error{ErrorCode::Incompatible,
               "this Jolt saves its contacts in a layout that keel::jolt does not know; it needs "
               "the release Jolt 5.5.0, not a later development version"};
}

}  // namespace keel::jolt
