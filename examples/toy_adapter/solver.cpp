// Sequential impulses, in brief. For an adapter's author, the part to read is `collide`.
#include "solver.hpp"

#include <algorithm>
#include <cmath>

namespace toy {
namespace {

constexpr float kSkin = 0.002F;   // Metres. Parts this near touch, and may overlap this much.
constexpr float kPushOut = 0.2F;  // The share of any deeper overlap that one step undoes.
constexpr float keel::Vec3::*kAxes[] = {&keel::Vec3::x, &keel::Vec3::y, &keel::Vec3::z};

float inverseMass(const Body& body) { return body.dynamic() ? 1 / body.mass.mass : 0; }

keel::Vec3 spinFrom(const Body& body, keel::Vec3 angularImpulse) {
  if (!body.dynamic()) return {};
  const keel::Quat axes = body.pose.rotation * body.mass.axes;
  keel::Vec3 spin = keel::inverse(axes) * angularImpulse;
  for (const auto axis : kAxes) spin.*axis /= body.mass.moments.*axis;
  return axes * spin;
}

keel::Vec3 arm(const Contact& contact, const Body& body) {
  return contact.site.pointOnB - body.center();
}

keel::Vec3 relativeVelocity(const Contact& contact) {
  const Body &a = *contact.a, &b = *contact.b;
  return b.linearVelocity + keel::cross(b.angularVelocity, arm(contact, b)) - a.linearVelocity -
         keel::cross(a.angularVelocity, arm(contact, a)) + contact.response.surfaceVelocity;
}

// The impulse that changes the relative velocity along `direction` by 1 m/s.
float massAlong(const Contact& contact, keel::Vec3 direction) {
  float sum = 0;
  for (const Body* body : {contact.a, contact.b}) {
    const keel::Vec3 lever = keel::cross(arm(contact, *body), direction);
    sum += inverseMass(*body) + keel::dot(lever, spinFrom(*body, lever));
  }
  return 1 / sum;
}

void push(const Contact& contact, keel::Vec3 onB) {
  for (Body* body : {contact.a, contact.b}) {
    const keel::Vec3 impulse = body == contact.b ? onB : -onB;
    body->linearVelocity += impulse * inverseMass(*body);
    body->angularVelocity += spinFrom(*body, keel::cross(arm(contact, *body), impulse));
  }
}

void solve(Contact& contact) {
  const keel::Vec3 normal = contact.site.normal;
  const float shortfall = contact.bounce - keel::dot(relativeVelocity(contact), normal);
  const float more = std::max(shortfall * massAlong(contact, normal), -contact.impulse);
  push(contact, normal * more);
  contact.impulse += more;

  const keel::Vec3 slip = keel::cross(normal, keel::cross(relativeVelocity(contact), normal));
  keel::Vec3 friction = contact.frictionImpulse - slip * massAlong(contact, keel::normalized(slip));
  const float grip = contact.response.friction * contact.impulse;
  if (keel::length(friction) > grip) friction = keel::normalized(friction) * grip;
  push(contact, friction - contact.frictionImpulse);
  contact.frictionImpulse = friction;
}

// `b` is dynamic, so Keel has made sure that all its parts are balls.
void collide(Solver& solver, Body& a, Body& b) {
  const float threshold = solver.settings.bounceThreshold;
  for (const Part& ball : b.parts) {
    const keel::Vec3 center = b.pose * ball.offset.position;
    for (const Part& part : a.parts) {
      const Probe onA = nearest(a, part, center);
      const float separation = onA.distance - ball.radius;
      // These two questions bring in filters, sensors, ignored pairs, materials, one-way colliders,
      // conveyors and the game's contact hook. The solver need know of none of them.
      if (separation > kSkin || !solver.rules->shouldCollide(part.id, ball.id)) continue;
      const keel::Vec3 onB = center - onA.normal * ball.radius;
      const keel::ContactSite site{part.id, ball.id, onA.point, onB, onA.normal};
      Contact contact{&a, &b, site, solver.rules->resolve(site), separation};
      const float speed = -keel::dot(relativeVelocity(contact), site.normal);
      if (speed > threshold) contact.bounce = speed * contact.response.restitution;
      if (contact.response.enabled) solver.contacts.push_back(contact);
    }
  }
}

void accelerate(Body& body, keel::Vec3 gravity, float dt) {
  if (!body.dynamic()) return;
  body.linearVelocity += (gravity * body.gravityScale + body.force / body.mass.mass) * dt;
  body.angularVelocity += spinFrom(body, body.torque * dt);
  body.linearVelocity /= 1 + body.linearDamping * dt;
  body.angularVelocity /= 1 + body.angularDamping * dt;
  body.force = body.torque = {};
}

void advance(Body& body, float dt) {
  const keel::Vec3 center = body.center() + body.linearVelocity * dt;
  const keel::Quat turn =
      keel::Quat::fromAxisAngle(body.angularVelocity, keel::length(body.angularVelocity) * dt);
  body.pose.rotation = keel::normalized(turn * body.pose.rotation);
  body.pose.position = center - body.pose.rotation * body.mass.center;
}

}  // namespace

Probe nearest(const Body& body, const Part& part, keel::Vec3 point) {
  const keel::Pose pose = body.pose * part.offset;
  const keel::Vec3 local = keel::inverse(pose.rotation) * (point - pose.position);
  keel::Vec3 outside, normal;
  float distance = -keel::kInfinity;
  for (const auto axis : kAxes) {
    const float beyond = std::abs(local.*axis) - part.halfExtents.*axis;
    outside.*axis = std::copysign(std::max(beyond, 0.0F), local.*axis);
    if (beyond <= distance) continue;
    distance = beyond;
    normal = {};
    normal.*axis = std::copysign(1.0F, local.*axis);
  }
  normal = pose.rotation * (distance > 0 ? keel::normalized(outside) : normal);
  distance = (distance > 0 ? keel::length(outside) : distance) - part.radius;
  return {point - normal * distance, normal, distance};
}

// The part is convex, so it lies wholly behind the plane that touches it at its nearest point. The
// ray goes from one such plane to the next, until it gets no nearer.
Probe firstAlong(const Body& body, const Part& part, const keel::SolverRay& ray) {
  Probe ahead = nearest(body, part, ray.origin);
  if (ahead.distance <= 0) return {ray.origin, -ray.direction, 0};
  keel::Vec3 normal;
  float distance = 0;
  for (int tries = 0; tries < 32 && ahead.distance > 0; ++tries) {
    normal = ahead.normal;
    const float closing = -keel::dot(normal, ray.direction);
    if (closing <= 0) return {.distance = keel::kInfinity};
    distance += ahead.distance / closing;
    ahead = nearest(body, part, ray.origin + ray.direction * distance);
  }
  return {ahead.point, normal, distance};
}

void Solver::step(float dt) {
  contacts.clear();
  for (auto& [idB, b] : bodies) {
    if (!b.dynamic()) continue;
    for (auto& [idA, a] : bodies) {
      if (!a.dynamic() || idA < idB) collide(*this, a, b);
    }
  }
  for (auto& [id, body] : bodies) accelerate(body, settings.gravity, dt);
  for (int pass = 0; pass < settings.iterations; ++pass) {
    for (Contact& contact : contacts) solve(contact);
  }
  for (auto& [id, body] : bodies) advance(body, dt);
  for (const Contact& contact : contacts) {
    const float overlap = std::max(-contact.separation - kSkin, 0.0F);
    const float share = kPushOut * overlap / (inverseMass(*contact.a) + inverseMass(*contact.b));
    contact.a->pose.position -= contact.site.normal * share * inverseMass(*contact.a);
    contact.b->pose.position += contact.site.normal * share * inverseMass(*contact.b);
  }
}

}  // namespace toy
