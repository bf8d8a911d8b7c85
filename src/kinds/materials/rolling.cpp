// Rolling and spinning friction, as torques that the core adds to the bodies of each contact.
//
// The core cannot take part in the solve, and does not know how much a wheel carries. So a contact
// is a spring and a damper that slip at the friction's limit, which the last step's normal impulse
// sets. The damper stops a body that turns, and the spring then holds it against a steady load.
#include "kinds/materials/rolling.hpp"

#include <algorithm>

#include "contacts/phases.hpp"
#include "core/activity.hpp"
#include "core/surfaces.hpp"
#include "kinds/materials/kind.hpp"

namespace keel::detail {
namespace {

// Fractions of the torque that would stop a free body in one step, about its axis of least moment.
// They sum to 1, so no step overshoots, and about that axis the body is critically damped.
constexpr float kSpringGain = 0.25F;
constexpr float kDamperGain = 0.75F;

struct RollingBuffers {
  Vector<RollingContact> last;
  Vector<BodyId> bodies;  // each once for every contact that it has, in ascending id
};

struct Coefficients {
  float rolling{}, spinning{};
};

Coefficients coefficientsOf(const World& world, Pair pair, std::uint32_t piece) {
  const auto materialOn = [&](ColliderId id) -> const MaterialDesc& {
    return materialNamed(world, materialOfPiece(*world.state.colliders[id].spec, piece));
  };
  const MaterialDesc& a = materialOn(pair.a);
  const MaterialDesc& b = materialOn(pair.b);
  return {std::max(a.rollingFriction, b.rollingFriction).value_or(0),
          std::max(a.spinningFriction, b.spinningFriction).value_or(0)};
}

float roundingRadius(const ColliderRecord& collider) {
  float radius = kInfinity;
  visitHeld(collider.spec->shape.solver.geometry, [&radius](const auto& geometry) {
    if constexpr (requires { geometry.radius; }) radius = geometry.radius;
  });
  return radius;
}

float rollingRadius(const State& state, Pair pair, const ContactPoint& deepest) {
  const ColliderRecord& a = state.colliders[pair.a];
  const ColliderRecord& b = state.colliders[pair.b];
  const float round = std::min(roundingRadius(a), roundingRadius(b));
  const auto rolls = [&state](const ColliderRecord& collider) {
    return state.bodies[collider.body].dynamic() && roundingRadius(collider) != kInfinity;
  };
  if (rolls(a) || rolls(b)) return round;
  const auto height = [&](const BodyRecord& body) {
    const Vec3 arm = centerOf(body, state.motionOf(body)) - deepest.pointOnA;
    return body.dynamic() ? std::abs(dot(arm, deepest.normal)) : limits::kMaxSize;
  };
  return std::min({round, height(state.bodies[a.body]), height(state.bodies[b.body])});
}

// Makes a contact from the points in `Scratch::points`.
RollingContact measureContact(const World& world, Pair pair, Coefficients coefficients) {
  const std::vector<ContactPoint>& points = world.scratch.points;
  float impulse = 0;
  Vec3 sum;
  for (const ContactPoint& point : points) {
    impulse += point.impulse;
    sum += point.normal * point.impulse;
  }
  const float load =
      impulse / world.state.lastDt * rollingRadius(world.state, pair, points.front());
  if (!(load > 0 && load < kInfinity && length(sum) < kInfinity)) return {pair};
  return {pair, normalized(sum), std::min(coefficients.rolling * load, limits::kMaxEffort),
          std::min(coefficients.spinning * load, limits::kMaxEffort)};
}

// Returns whether the contact is as the last step left it.
bool stillHolds(const State& state, const RollingContact& contact) {
  return std::ranges::all_of(std::array{contact.pair.a, contact.pair.b}, [&state](ColliderId id) {
    const ColliderRecord* collider = state.colliders.find(id);
    return collider != nullptr &&
           (!state.isEdited(*collider) || !state.bodies[collider->body].dynamic());
  });
}

bool takesTorque(const State& state, BodyId body) {
  return state.isAwake(body) && state.bodies[body].dynamic();
}

// A body's contacts all act at once, so each may count on only its share of the least moment.
float inverseMomentShare(const World& world, BodyId body, std::span<const BodyId> all) {
  if (!takesTorque(world.state, body)) return 0;
  const Vec3 moments = world.state.bodies[body].mass->moments;
  const float least =
      world.dimension == Dimension::Two ? moments.z : std::min({moments.x, moments.y, moments.z});
  const auto [first, last] = std::equal_range(all.begin(), all.end(), body);
  return static_cast<float>(last - first) / least;
}

Vec3 limited(Vec3 torque, float most) {
  const float size = length(torque);
  return size > most ? torque * (most / size) : torque;
}

// Returns the torque. The spring winds up only while the contact holds, or it would throw back a
// body that it has just stopped.
Vec3 resist(Vec3& spring, Vec3 stoppingTorque, float most) {
  const Vec3 wound = spring + stoppingTorque * kSpringGain;
  const Vec3 torque = wound + stoppingTorque * kDamperGain;
  spring = limited(length(torque) <= most ? wound : spring, most);
  return limited(torque, most);
}

Vec3 torqueOf(RollingContact& contact, Vec3 stoppingTorque) {
  const auto alongNormal = [&contact](Vec3 v) { return contact.normal * dot(v, contact.normal); };
  Vec3 spinning = alongNormal(contact.spring);
  Vec3 rolling = contact.spring - spinning;
  const Vec3 torque =
      resist(spinning, alongNormal(stoppingTorque), contact.mostSpinning) +
      resist(rolling, stoppingTorque - alongNormal(stoppingTorque), contact.mostRolling);
  contact.spring = spinning + rolling;
  return torque;
}

}  // namespace

void recountRollingMaterials(State& state, const MaterialDesc* before, const MaterialDesc* after) {
  const auto count = [](const MaterialDesc* material) {
    return material != nullptr && resistsTurning(*material) ? 1 : 0;
  };
  if (count(before) == count(after)) return;
  Rolling& rolling = state.otherKinds.edit<Rolling>();
  rolling.materials += count(after) - count(before);
  if (rolling.materials == 0) rolling = {};
}

void Materials::addForces(World& world) {
  State& state = world.state;
  if (rollingOf(state).contacts.empty()) return;
  Vector<RollingContact>& contacts = state.otherKinds.edit<Rolling>().contacts;
  std::erase_if(contacts, [&state](const auto& contact) { return !stillHolds(state, contact); });

  Vector<BodyId>& bodies = world.scratch.otherKinds.edit<RollingBuffers>().bodies;
  bodies.clear();
  for (const RollingContact& contact : contacts) {
    for (const ColliderId id : {contact.pair.a, contact.pair.b}) {
      const BodyId body = state.colliders[id].body;
      if (takesTorque(state, body)) bodies.push_back(body);
    }
  }
  std::sort(bodies.begin(), bodies.end());

  for (RollingContact& contact : contacts) {
    const BodyId a = state.colliders[contact.pair.a].body;
    const BodyId b = state.colliders[contact.pair.b].body;
    const float yield = inverseMomentShare(world, a, bodies) + inverseMomentShare(world, b, bodies);
    const Vec3 stopping =
        (solverSpinOf(state, a) - solverSpinOf(state, b)) / (yield * state.lastDt);
    if (!(length(stopping) < kInfinity)) continue;  // neither body can turn
    const Vec3 torque = torqueOf(contact, stopping);
    if (takesTorque(state, a)) commandFor(state, a).torque -= torque;
    if (takesTorque(state, b)) commandFor(state, b).torque += torque;
  }
  state.commands.compact();
}

void Materials::readContacts(World& world) {
  if (!readsStays(world.state) && rollingOf(world.state).contacts.empty()) return;
  const Vector<TouchingPair>& touching = world.scratch.output.touching;
  Vector<WantedContact>& wanted = world.scratch.wantedContacts;
  wanted.clear();
  const auto resists = [&world](MaterialId id) { return resistsTurning(materialNamed(world, id)); };
  for (std::size_t index = 0; index < touching.size(); ++index) {
    const Pair pair = lowerFirst(touching[index].a, touching[index].b);
    const bool mayResist = usesMaterial(world.state.colliders[pair.a].desc(), resists) ||
                           usesMaterial(world.state.colliders[pair.b].desc(), resists);
    if (mayResist && !involvesNonFinite(world, touching[index]))
      wanted.push_back({pair, index, ContactPhase::Stay});
  }
  std::ranges::sort(wanted, {}, &WantedContact::rank);

  Vector<RollingContact>& contacts = world.state.otherKinds.edit<Rolling>().contacts;
  Vector<RollingContact>& last = world.scratch.otherKinds.edit<RollingBuffers>().last;
  last.swap(contacts);
  contacts.clear();
  auto earlier = last.begin();
  for (std::span<const WantedContact> remaining = wanted; !remaining.empty();) {
    const Pair pair = gatherNextPair(world, remaining).pair;
    const Coefficients coefficients =
        coefficientsOf(world, pair, world.scratch.points.front().triangle);
    if (coefficients.rolling == 0 && coefficients.spinning == 0) continue;
    RollingContact contact = measureContact(world, pair, coefficients);
    while (earlier != last.end() && earlier->pair < pair) ++earlier;
    if (earlier != last.end() && earlier->pair == pair) contact.spring = earlier->spring;
    if (contact.normal != Vec3{}) contacts.push_back(contact);
  }
}

}  // namespace keel::detail
