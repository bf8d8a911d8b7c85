#include "impulses.hpp"

#include <algorithm>
#include <cstdint>

#include "convert.hpp"
#include "mobility.hpp"

namespace keel::jolt {

// Sequential impulses without friction, on the changes of velocity.
void ImpulseEstimator::estimate(const Space& space, std::span<Contact> contacts) {
  const JPH::SubShapeIDPair& key = contacts.front().key;
  const Mobility a = mobilityOf(space.body(key.GetBody1ID().GetIndex()));
  const Mobility b = mobilityOf(space.body(key.GetBody2ID().GetIndex()));
  const float bounceThreshold = space.system().GetPhysicsSettings().mMinVelocityForRestitution;

  rows_.clear();
  for (Contact& contact : contacts) {
    contact.estimated = true;
    const JPH::Vec3 normal = toJolt(contact.normal);
    for (Contact::Point& point : contact.points()) {
      const auto sideOf = [&](const Mobility& body, Vec3 center) {
        const JPH::Vec3 lever = toJolt(point.onA - center).Cross(normal);
        return Side{lever, body.inverseMass * normal, body.inverseInertia.Multiply3x3(lever)};
      };
      const std::array sides{sideOf(a, contact.centerA), sideOf(b, contact.centerB)};
      float give = 0;
      for (const Side& side : sides) give += side.linear.Dot(normal) + side.angular.Dot(side.lever);
      if (give <= 0) continue;
      const float bounce = point.closingSpeed > bounceThreshold ? contact.restitution : 0;
      rows_.push_back(
          {normal, sides, 1 / give, point.closingSpeed * (1 + bounce), &point.estimate});
    }
  }

  // Each body's change is measured away from the other, so the two simply add up.
  constexpr int kIterations = 10;
  JPH::Vec3 linear = JPH::Vec3::sZero();
  std::array angular{JPH::Vec3::sZero(), JPH::Vec3::sZero()};
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    for (const Row& row : rows_) {
      const float removed = linear.Dot(row.normal) + angular[0].Dot(row.sides[0].lever) +
                            angular[1].Dot(row.sides[1].lever);
      const float total = std::max(0.0F, *row.impulse + (row.speedToRemove - removed) * row.mass);
      const float more = total - *row.impulse;
      *row.impulse = total;
      linear += more * (row.sides[0].linear + row.sides[1].linear);
      angular[0] += more * row.sides[0].angular;
      angular[1] += more * row.sides[1].angular;
    }
  }
}

void SolvedImpulses::load(const JPH::PhysicsSystem& system) {
  {
    ByteWriter writer(saved_);
    saveContacts(system, writer);
  }
  loaded_ = true;

  pairs_.clear();
  ByteReader reader(saved_);
  forEachPair(reader, [this](const SavedPair& pair, const ByteReader& manifolds) {
    pairs_.push_back({{pair.a, pair.b}, pair.manifolds, manifolds});
  });
}

std::array<float, 4> SolvedImpulses::of(const JPH::PhysicsSystem& system, const Contact& contact) {
  if (!loaded_) load(system);

  std::array<float, 4> impulses{};
  const JPH::BodyPair bodies(contact.key.GetBody1ID(), contact.key.GetBody2ID());
  const auto pair = std::ranges::lower_bound(pairs_, bodies, std::less{}, &Pair::bodies);
  if (pair == pairs_.end()) return impulses;

  ByteReader reader = pair->manifolds;
  for (auto left = pair->count; left > 0; --left) {
    const SavedManifold manifold = readManifold(reader);
    if (!(manifold.key == contact.key)) continue;
    ByteReader points(manifold.points);
    for (float& impulse : impulses) impulse = points.get<SavedPoint>().impulse;
    break;
  }
  return impulses;
}

}  // namespace keel::jolt
