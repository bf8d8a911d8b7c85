#include "contacts/rules.hpp"

#include <algorithm>
#include <cmath>

#include "core/surfaces.hpp"

namespace keel::detail {
namespace {

KEEL_INLINE ContactResponse combined(const SolverMaterial& a, const SolverMaterial& b) {
  return {.friction = combineFriction(a.friction, a.frictionCombine, b.friction, b.frictionCombine),
          .restitution = combineRestitution(a.restitution, a.restitutionCombine, b.restitution,
                                            b.restitutionCombine),
          .needsResolve = a.needsResolve || b.needsResolve};
}

void askHook(const World& world, const ContactSite& site, ContactResponse& response) {
  const State& state = world.state;
  const bool inOrder = site.a < site.b;
  const Pair pair = lowerFirst(site.a, site.b);
  PendingContact contact{state.partyOf(state.colliders[pair.a]),
                         state.partyOf(state.colliders[pair.b]),
                         (inOrder ? site.pointOnA : site.pointOnB) / world.si.length,
                         inOrder ? site.normal : -site.normal,
                         response.friction,
                         response.restitution,
                         true,
                         materialOfPiece(*state.colliders[pair.a].spec, site.triangle),
                         materialOfPiece(*state.colliders[pair.b].spec, site.triangle)};
  world.contactHook.call(contact);
  const auto take = [](float& value, float asked, float most) {
    if (asked != value && !std::isnan(asked)) value = std::clamp(asked, 0.0F, most);
  };
  take(response.friction, contact.friction, limits::kMaxFactor);
  take(response.restitution, contact.restitution, 1);
  response.enabled = contact.enabled;
}

}  // namespace

bool mayInteract(const State& state, const ColliderRecord& a, const ColliderRecord& b) {
  const Filter first = a.desc().filter;
  const Filter second = b.desc().filter;
  if (a.body == b.body || (first.groups & second.mask) == 0 || (second.groups & first.mask) == 0) {
    return false;
  }
  const BodyRecord& body = state.bodies[a.body];
  return body.settings->enabled && state.bodies[b.body].settings->enabled &&
         !body.ignored.contains(b.body);
}

bool jointForbidsContact(const State& state, const BodyRecord& a, const BodyRecord& b) {
  const bool fromA = a.joints.size() <= b.joints.size();
  const BodyId other = fromA ? b.id : a.id;
  return std::ranges::any_of((fromA ? a : b).joints, [&](JointId id) {
    const JointDesc& desc = state.joints[id].spec->desc;
    return !desc.collide && (desc.bodyA == other || desc.bodyB == other);
  });
}

bool mayBlock(const State& state, const ColliderRecord& a, const ColliderRecord& b) {
  if (a.desc().sensor || b.desc().sensor || !mayInteract(state, a, b)) return false;
  const BodyRecord& first = state.bodies[a.body];
  const BodyRecord& second = state.bodies[b.body];
  return !first.carries(a.id) && !second.carries(b.id) &&
         (first.joints.empty() || !jointForbidsContact(state, first, second));
}

bool mayCollide(const State& state, const ColliderRecord& a, const ColliderRecord& b) {
  return (state.bodies[a.body].dynamic() || state.bodies[b.body].dynamic()) &&
         mayBlock(state, a, b);
}

bool maySense(const State& state, const ColliderRecord& sensor, const ColliderRecord& other) {
  const auto isStatic = [&state](BodyId body) {
    return state.bodies[body].settings->type == BodyType::Static;
  };
  return sensor.desc().sensor && !(isStatic(sensor.body) && isStatic(other.body)) &&
         mayInteract(state, sensor, other);
}

Vec3 toWorldAxes(const World& world, const ColliderRecord& collider, Vec3 direction) {
  const Quat authoredFrame =
      world.state.poseOf(collider).rotation * inverse(collider.spec->shape.turn);
  return authoredFrame * direction;
}

Vec3 surfaceVelocityOf(const World& world, const ColliderRecord& collider) {
  const Vec3 local = flatLinear(collider.desc().surfaceVelocity, world.dimension);
  return local == Vec3{} ? local : toWorldAxes(world, collider, local * world.si.length);
}

bool Rules::shouldCollide(ColliderId a, ColliderId b) const {
  const State& state = world_.state;
  return mayCollide(state, state.colliders[a], state.colliders[b]);
}

ContactResponse Rules::surface(ColliderId a, ColliderId b) const {
  return combined(materialOf(world_, *world_.state.colliders[a].spec),
                  materialOf(world_, *world_.state.colliders[b].spec));
}

ContactResponse Rules::resolve(const ContactSite& site, ColliderId solid) const {
  const ColliderRecord& a = world_.state.colliders[site.a];
  const ColliderRecord& b = world_.state.colliders[site.b];
  ContactResponse response =
      combined(valuesOf(world_, *a.spec, materialOfPiece(*a.spec, site.triangle)),
               valuesOf(world_, *b.spec, materialOfPiece(*b.spec, site.triangle)));
  if (!response.needsResolve) return response;

  const auto blocks = [&](const ColliderRecord& deck, const ColliderRecord& other, Vec3 point,
                          Vec3 normal) {
    return !deck.spec->hasDecks || deck.id == solid ||
           oneWayBlocks(world_, deck, site.triangle, other, point, normal);
  };
  response.enabled =
      blocks(a, b, site.pointOnA, site.normal) && blocks(b, a, site.pointOnB, -site.normal);
  response.surfaceVelocity = surfaceVelocityOf(world_, b) - surfaceVelocityOf(world_, a);
  if (response.surfaceVelocity != Vec3{}) world_.sawConveyor.store(true, std::memory_order_relaxed);
  if (response.enabled && world_.contactHook.call &&
      (a.desc().contactHook || b.desc().contactHook)) {
    askHook(world_, site, response);
  }
  return response;
}

float combine(float a, float b, Combine mode) {
  switch (mode) {
    case Combine::Average: break;
    case Combine::GeometricMean: return std::sqrt(a * b);
    case Combine::Minimum: return std::min(a, b);
    case Combine::Multiply: return a * b;
    case Combine::Maximum: return std::max(a, b);
  }
  return (a + b) / 2;
}

}  // namespace keel::detail
