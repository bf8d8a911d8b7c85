#include "stress/reads.hpp"

#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"
#include "keel/debug_draw.hpp"
#include "stress/distance.hpp"

namespace keel::stress {
namespace {

constexpr float kTolerance = 0.005F;
constexpr float kFarthest = 60;

/// A query of any kind, as a ball that moves. Its shape holds `inner`, and lies within `outer`.
struct Probe {
  Vec3 at(float distance) const { return start + normalized(direction) * distance; }

  Vec3 start{}, direction{};
  float reach{}, inner{}, outer{};
};

bool passes(Collider collider, const QueryFilter& filter) {
  const ColliderDesc desc = collider.desc();
  return collider.body().enabled() && collider.body().id() != filter.ignore &&
         (filter.includeSensors || !desc.sensor) && (desc.filter.groups & filter.mask) != 0 &&
         (!filter.groups || (desc.filter.mask & *filter.groups) != 0) &&
         std::ranges::count(filter.ignoredColliders, collider.id()) == 0;
}

void compareWith(Collider collider, const Probe& probe, const CastHit* hit) {
  const std::optional<Distance> distance = Distance::to(collider);
  if (!distance) return;
  const ShapeType type = collider.desc().shape.type();
  if (hit != nullptr) {
    EXPECT_LE((*distance)(probe.at(hit->distance)), probe.outer + kTolerance)
        << "a false hit on a " << toString(type) << " at " << hit->distance;
    if (hit->distance == 0) return;
    EXPECT_NEAR((*distance)(hit->point), 0, kTolerance) << "off a " << toString(type);
    EXPECT_NEAR(length(hit->normal), 1, kTolerance);
  }
  if (type == ShapeType::TriangleMesh) return;  // its far side is not solid

  const float end = hit != nullptr ? hit->distance : std::min(probe.reach, kFarthest);
  for (float gone = 0; gone <= end;) {
    const float gap = (*distance)(probe.at(gone)) - probe.inner;
    ASSERT_GE(gap, -kTolerance) << "it passed into a " << toString(type) << " at " << gone;
    gone += std::max(gap, 0.05F);
  }
}

void compareWithEach(PhysicsWorld& world, const Probe& probe, const QueryFilter& filter,
                     const std::vector<CastHit>& hits) {
  std::size_t matched = 0;
  for (const ColliderId id : world.colliders()) {
    if (!passes(world.collider(id), filter)) continue;
    const auto hit = std::ranges::find(hits, id, [](auto& each) { return each.target.collider; });
    if (hit != hits.end()) ++matched;
    compareWith(world.collider(id), probe, hit != hits.end() ? &*hit : nullptr);
  }
  EXPECT_EQ(matched, hits.size()) << "a hit is repeated, or is one that the filter excludes";
}

Result<> cast(Dice& dice, Probe& probe, const QueryFilter& filter, std::vector<CastHit>& hits) {
  const PhysicsWorld& world = dice.world();
  probe.direction = dice.vector(1);
  probe.reach = dice.oneIn(3) ? kInfinity : dice.number(0, 12);
  std::optional<CastHit> nearest;
  Result<> result;
  if (dice.oneIn(2)) {
    probe.inner = probe.outer = 0;
    const Ray ray{probe.start, probe.direction, probe.reach};
    nearest = world.raycast(ray, filter);
    result = world.raycastAll(ray, hits, filter);
  } else {
    const Shape shape =
        dice.tame() ? Capsule{probe.inner, probe.outer - probe.inner} : dice.solid();
    const ShapeCast sweep{shape, {probe.start, dice.rotation()}, probe.direction, probe.reach};
    nearest = world.shapeCast(sweep, filter);
    result = world.shapeCastAll(sweep, hits, filter);
  }
  EXPECT_EQ(nearest.has_value(), !hits.empty());
  if (dice.tame() && nearest && !hits.empty() && nearest->distance < kFarthest) {
    EXPECT_NEAR(nearest->distance, hits.front().distance, kTolerance);
  }
  return result;
}

Result<> overlap(Dice& dice, Probe& probe, const QueryFilter& filter,
                 std::vector<OverlapHit>& out) {
  const PhysicsWorld& world = dice.world();
  const Pose pose{probe.start, dice.rotation()};
  switch (dice.below(4)) {
    case 0: probe.inner = probe.outer = 0; return world.pointQuery(probe.start, out, filter);
    case 1:
      probe.outer = probe.inner;
      return world.overlapSphere(probe.start, probe.inner, out, filter);
    case 2:
      probe.outer = probe.inner * std::sqrt(dice.planar() ? 2.0F : 3.0F);
      return world.overlapBox(pose, Vec3{1, 1, 1} * probe.inner, out, filter);
    default:
      return world.overlapShape(Capsule{probe.inner, probe.outer - probe.inner}, pose, out, filter);
  }
}

void measure(Dice& dice, bool compare) {
  const PhysicsWorld& world = dice.world();
  const Collider collider = dice.collider();
  const Vec3 point = dice.place();
  const Result<CastHit> nearest = world.closestPointOn(collider, point);
  const ShapeOrCollider other{dice.solid(), dice.pose()};
  const Result<keel::Distance> apart = world.distance(other, collider);
  const Result<std::optional<Penetration>> depth = world.penetration(other, collider);
  if (!compare || !dice.tame() || !nearest || !apart || !depth) return;
  EXPECT_TRUE(apart->distance <= kTolerance || !depth->has_value());
  if (const std::optional<Distance> distance = Distance::to(collider)) {
    EXPECT_NEAR(nearest->distance, std::max((*distance)(point), 0.0F), kTolerance);
    EXPECT_LE((*distance)(apart->pointOnB), kTolerance);
  }
}

}  // namespace

void query(Dice& dice, bool compare) {
  if (dice.oneIn(8)) {
    measure(dice, compare);
    return;
  }
  const ColliderId skipped = dice.collider();
  const QueryFilter filter{.mask = dice.filter().mask,
                           .groups = dice.perhaps(4, dice.filter().groups),
                           .ignore = dice.oneIn(3) ? dice.body().id() : BodyId{},
                           .ignoredColliders = {&skipped, dice.below(2)},
                           .includeSensors = dice.oneIn(2)};
  Probe probe{.start = dice.place(), .inner = dice.number(0.1F, 1)};
  probe.outer = probe.inner + (dice.oneIn(2) ? 0 : dice.number(0, 0.5F));

  std::vector<CastHit> hits;
  std::vector<OverlapHit> overlaps;
  const Result<> result =
      dice.oneIn(2) ? cast(dice, probe, filter, hits) : overlap(dice, probe, filter, overlaps);
  for (const OverlapHit& hit : overlaps) hits.push_back({.target = hit.target});
  EXPECT_TRUE(std::ranges::is_sorted(
      hits, {}, [](const CastHit& hit) { return std::pair(hit.distance, hit.target.collider); }));
  if (result && compare && dice.tame()) compareWithEach(dice.world(), probe, filter, hits);
}

std::vector<std::optional<float>> scan(const PhysicsWorld& world, const QueryFilter& filter) {
  const std::array<double, 3> origin = world.origin();
  const Vec3 shift{static_cast<float>(origin[0]), static_cast<float>(origin[1]),
                   static_cast<float>(origin[2])};
  std::vector<std::optional<float>> distances;
  for (int ray = 0; ray < 12; ++ray) {
    const Vec3 way = Quat::fromAngle(0.53F * static_cast<float>(ray)) * Vec3{1, 0.01F, 0.02F};
    const Vec3 middle{0.37F * static_cast<float>(ray - 6), 1.23F, 0.07F};
    const auto distanceFrom = [&](Vec3 start) {
      const std::optional<CastHit> hit = world.raycast({start - shift, way, 12}, filter);
      if (!hit) return -1.0F;
      const bool grazes = std::abs(dot(hit->normal, way)) < 0.05F;
      return grazes ? conformance::kNan : hit->distance;
    };
    const float distance = distanceFrom(middle - way * 4);
    const float further = distanceFrom(middle - way * 4.001F);
    distances.push_back(std::abs(further - distance) < 0.002F ? std::optional(distance)
                                                              : std::nullopt);
  }
  return distances;
}

void look(Dice& dice) {
  PhysicsWorld& world = dice.world();
  if (dice.oneIn(8)) {
    EXPECT_TRUE(dice.oneIn(3) ? world.reserve({.bodies = dice.below(100)}) : world.shrinkToFit());
  }
  for (const MaterialId id : world.materials()) {
    const auto usesIt = [&](ColliderId each) { return world.collider(each).desc().material == id; };
    EXPECT_TRUE(std::ranges::none_of(world.colliders(), usesIt) || !world.removeMaterial(id));
  }

  const RigidBody body = dice.body();
  const BodyDesc desc = body.desc();
  EXPECT_TRUE(desc == body.desc()) << "it holds a NaN";
  EXPECT_EQ(desc.colliders.size(), body.colliders().size());
  EXPECT_TRUE(world.character(body).valid() || body.interpolatedPose(1) == body.pose());
  EXPECT_EQ(body.inverseMass() > 0, body.type() == BodyType::Dynamic);
  EXPECT_TRUE(std::isfinite(length(body.centerOfMass()) + body.mass() + body.inertia().m[2][2]));
  body.velocityAtPoint(dice.place());
  for (const BodyId other : body.ignoredBodies())
    EXPECT_THAT(std::ranges::count(world.body(other).ignoredBodies(), body.id()), 1);
  for (const JointId id : body.joints()) {
    const JointDesc joint = world.joint(id).desc();
    EXPECT_TRUE(joint.bodyA == body.id() || joint.bodyB == body.id());
  }

  const Joint joint = dice.joint();
  EXPECT_FALSE(joint.valid() && joint.broken());
  EXPECT_FALSE(std::isnan(joint.position()));
  EXPECT_FALSE(std::isnan(length(joint.reaction().force)));
  const Vehicle vehicle = dice.vehicle();
  EXPECT_TRUE(std::isfinite(vehicle.speed() + vehicle.rpm()));
  for (std::size_t index = 0; index < vehicle.wheelCount(); ++index) {
    const WheelState wheel = vehicle.wheel(index);
    EXPECT_TRUE(wheel == vehicle.wheel(index)) << "it holds a NaN";
    EXPECT_GE(wheel.load, 0);
    EXPECT_TRUE(!wheel.contact || world.collider(wheel.contact->ground.collider).valid());
  }
  if (const std::optional<Ground> ground = dice.character().ground()) {
    EXPECT_TRUE(world.collider(ground->on.collider).valid());
  }

  std::vector<BodyId> sleepers = world.bodies();
  std::erase_if(sleepers,
                [&](BodyId id) { return !world.body(id).sleeping() || !world.body(id).enabled(); });
  std::vector<BodyId> walked;
  world.forEachSleepingBody([&walked](RigidBody each, Vec3) { walked.push_back(each); });
  EXPECT_EQ(walked, sleepers);

  if (!dice.oneIn(8)) return;
  DebugDrawOptions options;
  for (const DebugLayer layer :
       {DebugLayer::Contacts, DebugLayer::CentersOfMass, DebugLayer::Velocities})
    options.layers.insert(layer);
  bool sound = true;
  debugDraw(
      world,
      [&](const DebugLine& line) {
        sound &= !std::isnan(line.from.x + line.from.y + line.to.x + line.to.y);
      },
      options);
  EXPECT_TRUE(sound) << "a line has an end that is not a number";
}

}  // namespace keel::stress
