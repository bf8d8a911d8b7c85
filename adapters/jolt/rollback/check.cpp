// Checks a state from outside the process against the objects that the adapter holds. Jolt checks
// nothing: it trusts every count and id, and one bad number spreads to all that its body touches.
//
// The bounds lie far beyond what a simulation reaches. Wrong numbers within them give a wrong
// simulation, or at worst a body that overflows and that the core sets aside.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "jolt/internals/saved_contacts.hpp"
#include "jolt/rollback/rollback.hpp"
#include "keel/limits.hpp"
#include "kit/support/state_reader.hpp"

namespace keel::jolt {
namespace {

// The bound in metres on a body's position, a contact's, and the offset within a pair.
constexpr float kFarthest = 2 * limits::kMaxDistance;

// The bounds on a kinematic body. The spin is half a turn in the shortest step.
constexpr float kFastestKinematic = 1e9F;  // m/s
constexpr float kFastestSpin = 1e8F;       // rad/s

// The bound on an impulse or an effort, divided by the mass that it acts on.
constexpr float kMaxVelocityChange = 2e12F;
constexpr float kMostImpulse = 1e20F;  // N·s, on a body whose mass is not known

using kit::isWithin;

bool isFinite(Vec3 v) { return isWithin(v, std::numeric_limits<float>::max()); }

bool isUnit(float lengthSquared) {
  // A product of two such values still passes Jolt's assertions.
  constexpr float kTolerance = 4e-6F;
  return isWithin(lengthSquared - 1, kTolerance);
}

class StateChecker : kit::StateReader {
 public:
  StateChecker(const Space& space, const Bodies& bodies, const Joints& joints,
               std::span<const std::byte> bytes)
      : StateReader(bytes, "Jolt", kStateFormat), space_(space), bodies_(bodies), joints_(joints) {}

  Result<> run() {
    const auto lastStep = get<float>();
    require(lastStep == 0 || (lastStep >= limits::kMinStep && lastStep <= limits::kMaxStep),
            "it has a last step of an impossible length");
    checkBodies();
    checkEdits();
    checkJoints();
    checkContacts();
    return finish();
  }

 private:
  // Returns null unless the adapter holds a body with this id.
  const JPH::Body* find(JPH::BodyID id) const {
    const JPH::Body* body = bodies_.inSlot(id.GetIndex());
    return body != nullptr && body->GetID() == id ? body : nullptr;
  }

  float mostImpulseOn(const JPH::Body* body) const {
    if (body == nullptr) return kMostImpulse;
    return body->IsDynamic() ? kMaxVelocityChange * bodies_.record(*body).mass
                             : kMaxVelocityChange * limits::kMaxMass;
  }

  void checkBodies() {
    require(get<std::uint32_t>() == space_.movable().size(), "it has other bodies than the world");
    space_.movable().forEach([this](std::uint32_t slot) {
      const JPH::Body& body = space_.body(slot);
      const auto [pose, dynamics] = readBodyState(*this);
      const Quat q = pose.rotation;
      require(pose.id == body.GetID(), "it has other bodies than the world");
      require(pose.awake <= 1, "it has a body that is neither awake nor asleep");
      require(
          isWithin(pose.center, kFarthest) && isUnit(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w),
          "it has a body with an impossible pose");
      checkDynamics(body, dynamics);
    });
  }

  void checkDynamics(const JPH::Body& body, const BodyDynamics& dynamics) {
    const JPH::MotionProperties& motion = *body.GetMotionProperties();
    require(isWithin(dynamics.linear, body.IsDynamic() ? 2 * kMaxSpeed : kFastestKinematic) &&
                isWithin(dynamics.angular, body.IsDynamic() ? 2 * kMaxAngularSpeed : kFastestSpin),
            "it has a body with an impossible velocity");
    require(isWithin(dynamics.force * motion.GetInverseMassUnchecked(), kMaxVelocityChange) &&
                (body.IsDynamic()
                     ? isWithin(dynamics.torque * motion.GetInverseInertiaDiagonal().ReduceMax(),
                                kMaxVelocityChange)
                     : dynamics.torque == Vec3{}),
            "it has a body under an impossible force");
    require(dynamics.secondsStill >= 0 && std::isfinite(dynamics.secondsStill),
            "it has a body with an impossible sleep timer");
  }

  void checkEdits() {
    std::uint32_t least = 0;
    for (auto left = getCount(sizeof(JPH::BodyID)); left > 0; --left) {
      const auto id = get<JPH::BodyID>();
      if (!require(find(id) != nullptr && id.GetIndex() >= least,
                   "it has an edited body that is unknown or out of order")) {
        return;
      }
      edited_.insert(id.GetIndex());
      least = id.GetIndex() + 1;
    }
  }

  void checkJoints() {
    require(get<std::uint32_t>() == joints_.count(), "it has other joints than the world");
    joints_.forEach([this](const JointRecord& record) {
      const auto state = get<JointState>();
      const Constraint& constraint = record.constraint;
      const float most =
          std::min(mostImpulseOn(constraint->GetBody1()), mostImpulseOn(constraint->GetBody2()));
      require(state.id == record.joint.id, "it has other joints than the world");
      require(isValidWarmStart(constraint, state.warmStart, most) &&
                  isFinite(state.reaction.force) && isFinite(state.reaction.torque),
              "it has a joint under an impossible load");
      require(record.joint.motor ? isWithin(state.motorVelocity, 2 * limits::kMaxSpeed)
                                 : std::bit_cast<std::uint32_t>(state.motorVelocity) == 0,
              "it has a motor with an impossible speed");
    });
  }

  void checkContacts() {
    const std::span<const std::byte> contacts = rest();
    std::optional<JPH::BodyPair> previous;
    forEachPair(*this, [&](const SavedPair& pair, ByteReader manifolds) {
      const JPH::BodyPair bodies(pair.a, pair.b);
      require(pair.a < pair.b && (!previous || *previous < bodies), "it has contacts out of order");
      previous = bodies;

      // The largest component of a unit quaternion, with rounding.
      constexpr float kMostPart = 1.001F;
      require(isWithin(pair.offset, kFarthest) && isWithin(pair.turn, kMostPart),
              "it has a pair of bodies in an impossible pose");
      checkManifolds(pair, manifolds);
    });

    // The first release saved the hits of Jolt's sweeps. Jolt only ever compares their keys.
    std::optional<JPH::SubShapeIDPair> last;
    for (auto left = getCount(sizeof(JPH::SubShapeIDPair)); left > 0; --left) {
      const auto key = get<JPH::SubShapeIDPair>();
      if (!require(!last || *last < key, "it has swept hits out of order")) return;
      last = key;
    }

    const ContactRoom room = roomForContacts(contacts);
    require(room.pairs <= kLastRoom.pairs && room.contacts <= kLastRoom.contacts,
            "it has more contacts than Jolt can hold");
  }

  // Jolt replays the manifolds of two bodies that have not been edited. From any other manifold it
  // takes only the impulses, and that manifold's pieces may be those of shapes that have gone.
  void checkManifolds(const SavedPair& pair, ByteReader& manifolds) {
    const JPH::Body* a = find(pair.a);
    const JPH::Body* b = find(pair.b);
    const bool replayed = a != nullptr && b != nullptr && !edited_.contains(pair.a.GetIndex()) &&
                          !edited_.contains(pair.b.GetIndex());
    const auto isPossible = [most = std::min(mostImpulseOn(a), mostImpulseOn(b))](float impulse) {
      return isWithin(impulse, most);
    };

    std::optional<JPH::SubShapeIDPair> previous;
    for (auto left = pair.manifolds; left > 0; --left) {
      const SavedManifold manifold = readManifold(manifolds);
      const JPH::SubShapeIDPair& key = manifold.key;
      require(key.GetBody1ID() == pair.a && key.GetBody2ID() == pair.b &&
                  (!previous || *previous < key),
              "it has contacts out of order");
      previous = key;
      require(!replayed || (bodies_.isSolidAt(*a, key.GetSubShapeID1()) &&
                            bodies_.isSolidAt(*b, key.GetSubShapeID2())),
              "it has a contact on a collider that is missing or not solid");
      require(
          manifold.count >= 1 && manifold.count <= JPH::ContactConstraintManager::MaxContactPoints,
          "it has a contact with no points, or too many");
      require(isUnit(lengthSquared(manifold.normal)), "it has a contact with an impossible normal");

      for (ByteReader frictions(manifold.frictions); !frictions.finished();)
        require(isPossible(frictions.get<float>()), "it has a contact with impossible friction");
      for (ByteReader points(manifold.points); !points.finished();) {
        const auto point = points.get<SavedPoint>();
        require(isWithin(point.onA, kFarthest) && isWithin(point.onB, kFarthest) &&
                    point.impulses[0] >= 0 && std::ranges::all_of(point.impulses, isPossible),
                "it has a contact with an impossible point or impulse");
      }
    }
  }

  const Space& space_;
  const Bodies& bodies_;
  const Joints& joints_;
  kit::SlotSet edited_;
};

}  // namespace

Result<> Rollback::checkState(std::span<const std::byte> bytes) {
  return StateChecker(space_, bodies_, joints_, bytes).run();
}

}  // namespace keel::jolt
