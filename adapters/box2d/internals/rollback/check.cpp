// Checks bytes from outside against the objects that the adapter holds. Box2D trusts every index
// and asserts on much else, so whatever restore.cpp relies on is proved here first.
//
// Numbers are checked for range only. A wrong one that is in range gives a wrong simulation, or at
// worst a step that fails.
#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "box2d/internals/rollback/format.hpp"
#include "box2d/internals/rollback/rollback.hpp"
#include "box2d/internals/rollback/version1.hpp"
#include "keel/limits.hpp"
#include "kit/support/slot_set.hpp"

namespace keel::box2d {
namespace {

using namespace saved;

// A leaf's bounding box reaches several times a step's movement beyond its body.
constexpr float kMaxExtent = 16 * kMaxPosition;

// The largest friction of two materials multiplied together, and the largest surface speed.
constexpr float kMostSurface = limits::kMaxFactor * limits::kMaxFactor;

bool isBetween(float value, float least, float most) { return value >= least && value <= most; }

bool isInRange(const b2AABB& box) {
  return isWithin(box.lowerBound, kMaxExtent) && isWithin(box.upperBound, kMaxExtent) &&
         box.IsValid();
}

bool isInRange(const BodyPose& pose) {
  const b2Rot turn = pose.transform.q;
  return isWithin(turn.s * turn.s + turn.c * turn.c - 1, 1e-3F) &&
         isWithin(pose.transform.p, 2 * kMaxPosition) &&
         isWithin(pose.startCenter, 2 * kMaxPosition) && isWithin(pose.center, 2 * kMaxPosition) &&
         isWithin(pose.startAngle, kMaxPosition) && isWithin(pose.angle, kMaxPosition);
}

// Continuous collision would use a sleeper's velocity before anything had limited it.
bool isInRange(const BodyDynamics& dynamics, bool awake) {
  const float most = awake ? kMaxMagnitude : 0;
  return isWithin(dynamics.velocity, most) && isWithin(dynamics.spin, most) &&
         isWithin(dynamics.force, most) && isWithin(dynamics.torque, most) &&
         isBetween(dynamics.restSeconds, 0, kMaxMagnitude);
}

bool isInRange(const Manifold& stored) {
  const std::uint32_t mostPoints = stored.type == b2Manifold::e_circles ? 1 : b2_maxManifoldPoints;
  return stored.type <= b2Manifold::e_faceB && stored.pointCount >= 1 &&
         stored.pointCount <= mostPoints && isBetween(stored.friction, 0, kMostSurface) &&
         isBetween(stored.restitution, 0, 1) && isWithin(stored.tangentSpeed, kMostSurface) &&
         isWithin(stored.localNormal, 2) && isWithin(stored.localPoint, kMaxExtent);
}

bool isInRange(const b2ManifoldPoint& point) {
  return isWithin(point.localPoint, kMaxExtent) &&
         isBetween(point.normalImpulse, 0, kMaxMagnitude) &&
         isWithin(point.tangentImpulse, kMaxMagnitude);
}

// Box2D puts a segment before a polygon before a circle, and has no contact for two segments.
bool canHaveContact(const b2Fixture& a, const b2Fixture& b) {
  return a.GetBody() != b.GetBody() && (isSegment(a) || a.GetType() >= b.GetType()) &&
         !isSegment(b) &&
         (a.GetBody()->GetType() == b2_dynamicBody || b.GetBody()->GetType() == b2_dynamicBody);
}

class Checker : kit::StateReader {
 public:
  Checker(State& state, std::span<const std::byte> bytes)
      : StateReader(bytes, "Box2D", kVersion), state_(state), header_(get<Header>()) {}

  Result<> run() {
    if (!checkHeader()) return finish();
    repeat(header_.moveCount, &Checker::checkMove);
    awake_ = checkBodyList(header_.awakeCount, false);
    checkBodyList(header_.editedCount, true);
    repeat(header_.bodyCount, &Checker::checkBody);
    repeat(header_.jointCount, &Checker::checkJointOrLock);
    repeat(header_.contactCount, &Checker::checkContact);
    std::ranges::sort(pairs_);
    require(std::ranges::adjacent_find(pairs_) == pairs_.end(), "a contact is repeated");
    return finish();
  }

 private:
  void repeat(std::uint32_t count, void (Checker::*check)()) {
    for (; count > 0 && ok(); --count) (this->*check)();
  }

  bool checkHeader() {
    require(header_.bodyCount == state_.movableCount &&
                std::cmp_equal(header_.jointCount, state_.world.GetJointCount()),
            "it counts other bodies or joints than the world has");
    return require(isBetween(header_.inverseStep, 0, 2 / limits::kMinStep),
                   "its last step's length is out of range");
  }

  void checkMove() {
    const auto name = get<LeafName>();
    require(findLeaf(state_, name) != nullptr && std::exchange(lastMove_, name) < name,
            "a moved shape is unknown or out of order");
  }

  kit::SlotSet checkBodyList(std::uint32_t count, bool allowsStatic) {
    kit::SlotSet listed;
    for (; count > 0 && ok(); --count) {
      const auto index = get<std::uint32_t>();
      const BodySlot* slot = state_.bodies.findAt(index);
      if (require(slot != nullptr && listed.insert(index), "a listed body is repeated or unknown"))
        require(allowsStatic || slot->body->GetType() != b2_staticBody, "a static body is awake");
    }
    return listed;
  }

  void checkBody() {
    const auto id = get<BodyId>();
    const BodySlot* slot = state_.bodies.find(id);
    if (!require(
            slot != nullptr && slot->body->GetType() != b2_staticBody && bodies_.insert(slotOf(id)),
            "a body is repeated, static or unknown"))
      return;
    require(isInRange(get<BodyPose>()), "a body's pose is out of range");
    require(isInRange(get<BodyDynamics>(), awake_.contains(slotOf(id))),
            "a body's motion is out of range");
    while (const auto collider = get<ColliderId>()) checkCollider(collider, *slot->body);
    for (b2Fixture* piece = slot->body->GetFixtureList(); piece != nullptr;
         piece = piece->GetNext()) {
      require(colliders_.contains(slotOf(*piece)), "a collider is missing");
    }
  }

  void checkCollider(ColliderId id, const b2Body& body) {
    const ColliderSlot* slot = state_.colliders.find(id);
    if (!require(slot != nullptr && &slot->body() == &body && colliders_.insert(slotOf(id)),
                 "a collider is repeated or not its body's"))
      return;
    slot->forEachFixture([this](const b2Fixture& fixture) {
      for (std::size_t child = 0; child < proxiesOf(fixture).size(); ++child)
        require(isInRange(get<b2AABB>()), "a bounding box is out of range");
    });
  }

  void checkWarmStart(const WarmStart& warmStart) {
    for (const float* place : warmStart) {
      const auto value = get<float>();
      require(place != nullptr ? isWithin(value, kMaxMagnitude)
                               : std::bit_cast<std::uint32_t>(value) == 0,
              "a joint's impulse is out of range");
    }
  }

  void checkJointOrLock() {
    const auto role = get<JointRole>();
    require(role <= JointRole::Lock, "a joint has an unknown role");
    role == JointRole::Lock ? checkLock(get<BodyId>()) : checkJoint(get<JointId>());
  }

  void checkJoint(JointId id) {
    const JointSlot* slot = state_.joints.find(id);
    if (!require(slot != nullptr && joints_.insert(slotOf(id)), "a joint is repeated or unknown"))
      return;
    checkWarmStart(slot->warmStart(*slot->joint));
    const auto [force, torque] = get<Reaction>();
    require(force.IsValid() && b2IsValid(torque), "a joint's reaction is not finite");
  }

  void checkLock(BodyId id) {
    const BodySlot* slot = state_.bodies.find(id);
    if (!require(slot != nullptr && slot->lock != nullptr && locks_.insert(slotOf(id)),
                 "a lock is repeated or unknown"))
      return;
    checkWarmStart(lockWarmStart(*slot->lock));
    require(isWithin(get<b2Vec2>(), kMaxPosition), "a lock's anchor is out of range");
  }

  void checkContact() {
    const auto pair = get<Pair>();
    const b2FixtureProxy* a = findLeaf(state_, pair.a);
    const b2FixtureProxy* b = findLeaf(state_, pair.b);
    if (!require(a != nullptr && b != nullptr && canHaveContact(*a->fixture, *b->fixture),
                 "a contact is between shapes that cannot meet"))
      return;
    const bool active = awake_.contains(slotOf(*a->fixture->GetBody())) ||
                        awake_.contains(slotOf(*b->fixture->GetBody()));
    require(active || !anyActive_, "an idle contact follows an active one");
    anyActive_ = active;
    require((pair.flags & ~ContactMembers::kLastingFlags) == 0, "a contact has unknown flags");
    pairs_.emplace_back(std::minmax(pair.a, pair.b));
    if ((pair.flags & ContactMembers::kTouching) == 0) return;

    const auto stored = get<Manifold>();
    if (!require(isInRange(stored), "a contact's manifold is out of range")) return;
    for (std::uint32_t i = 0; i < stored.pointCount; ++i)
      require(isInRange(get<b2ManifoldPoint>()), "a contact point is out of range");
  }

  State& state_;
  Header header_;

  /// The slots that have been read so far.
  kit::SlotSet awake_, bodies_, colliders_, joints_, locks_;

  std::optional<LeafName> lastMove_;
  bool anyActive_{};
  detail::Vector<std::pair<LeafName, LeafName>> pairs_;
};

}  // namespace

Result<> Rollback::checkState(std::span<const std::byte> bytes) {
  if (!isVersion1(bytes)) return Checker(state_, bytes).run();
  const auto migrated = migrateVersion1(state_, bytes);
  return migrated ? Checker(state_, *migrated).run() : migrated.error();
}

}  // namespace keel::box2d
