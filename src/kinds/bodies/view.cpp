// Reading a body through its handle.
#include <algorithm>
#include <cmath>

#include "core/access.hpp"

namespace keel {

using namespace detail;

namespace {

// Calls `get(world, record, motion)`, or returns a neutral value for a stale handle.
template <class F>
auto read(const RigidBodyView& handle, const char* call, F&& get) {
  const World& world = worldOf(handle);
  const BodyRecord* body = lookUp(world, world.state.bodies, handle.id(), call, "body");
  using Value = decltype(get(world, *body, body->rest));
  return body != nullptr ? get(world, *body, world.state.motionOf(*body)) : Value{};
}

// The getters that a game calls for every moved body read its active entry if it has one. Those
// entries are packed, and in a large world each record is a cache miss.
const ActiveBody* activeEntry(const RigidBodyView& handle) {
  return worldOf(handle).state.active.find(handle.id());
}

float massOf(const World& world, const BodyRecord& body) {
  return body.settings->mass.value_or(body.mass->mass / world.si.mass);
}

}  // namespace

bool RigidBodyView::valid() const {
  return activeEntry(*this) != nullptr || worldOf(*this).state.bodies.find(id()) != nullptr;
}

BodyDesc RigidBodyView::desc() const {
  return read(*this, "desc", [](const World& world, const BodyRecord& body, const Motion& motion) {
    BodyDesc desc{.name = std::string(body.label()),
                  .position = motion.gamePosition,
                  .rotation = motion.pose.rotation,
                  .linearVelocity = motion.gameLinear,
                  .angularVelocity = motion.angular,
                  .sleeping = body.asleep,
                  .userData = body.userData};
    copyRows<BodySettings>(*body.settings, desc);
    for (const ColliderId id : body.colliders)
      desc.colliders.push_back(world.state.colliders[id].authored());
    return desc;
  });
}

std::string_view RigidBodyView::name() const {
  return read(*this, "name", [](auto&, auto& body, auto&) { return body.label(); });
}

BodyType RigidBodyView::type() const {
  if (const ActiveBody* entry = activeEntry(*this)) return entry->type;
  return read(*this, "type", [](auto&, auto& body, auto&) { return body.settings->type; });
}

std::uint64_t RigidBodyView::userData() const {
  if (const ActiveBody* entry = activeEntry(*this)) return entry->userData;
  return read(*this, "userData", [](auto&, auto& body, auto&) { return body.userData; });
}

bool RigidBodyView::enabled() const {
  return read(*this, "enabled", [](auto&, auto& body, auto&) { return body.settings->enabled; });
}

Pose RigidBodyView::pose() const {
  if (const ActiveBody* entry = activeEntry(*this)) return entry->motion.gamePose();
  return read(*this, "pose", [](auto&, auto&, auto& motion) { return motion.gamePose(); });
}

Vec3 RigidBodyView::position() const {
  return read(*this, "position", [](auto&, auto&, auto& motion) { return motion.gamePosition; });
}

Quat RigidBodyView::rotation() const {
  return read(*this, "rotation", [](auto&, auto&, auto& motion) { return motion.pose.rotation; });
}

Pose RigidBodyView::interpolatedPose(float alpha) const {
  return read(*this, "interpolatedPose", [alpha](const World& world, auto& body, auto& motion) {
    const ActiveBody* entry = world.state.active.find(body.id);
    if (entry == nullptr || entry->teleported || std::isnan(alpha)) return motion.gamePose();

    Pose stepped = motion.gamePose();
    if (body.controller) world.hooks->adjustSteppedPose(world.state, body.id, stepped);
    const std::size_t position = world.state.active.positionOf(*entry);
    if (position >= world.moved.size()) return stepped;
    return interpolate(world.moved[position].previous, stepped, std::clamp(alpha, 0.0F, 1.0F));
  });
}

Vec3 RigidBodyView::linearVelocity() const {
  return read(*this, "linearVelocity",
              [](auto&, auto&, auto& motion) { return motion.gameLinear; });
}

Vec3 RigidBodyView::angularVelocity() const {
  return read(*this, "angularVelocity", [](auto&, auto&, auto& motion) { return motion.angular; });
}

Vec3 RigidBodyView::velocityAtPoint(Vec3 point) const {
  return read(*this, "velocityAtPoint", [point](const World& world, auto& body, auto& motion) {
    const Vec3 pivot = body.dynamic() ? gameCenterOf(body, motion, world.si) : motion.gamePosition;
    return motion.gameLinear + cross(motion.angular, point - pivot);
  });
}

float RigidBodyView::mass() const {
  return read(*this, "mass", [](auto& world, auto& body, auto&) { return massOf(world, body); });
}

float RigidBodyView::inverseMass() const {
  return read(*this, "inverseMass", [](auto& world, auto& body, auto&) {
    return body.dynamic() ? 1 / massOf(world, body) : 0;
  });
}

Mat3 RigidBodyView::inertia() const {
  return read(*this, "inertia", [](const World& world, const BodyRecord& body, auto&) {
    MassProperties mass = *body.mass;
    mass.moments /= world.si.torque;
    return body.settings->inertia.value_or(inertiaTensor(mass));
  });
}

Vec3 RigidBodyView::centerOfMass() const {
  return read(*this, "centerOfMass", [](auto& world, auto& body, auto& motion) {
    return gameCenterOf(body, motion, world.si);
  });
}

bool RigidBodyView::sleeping() const {
  return read(*this, "sleeping", [](auto&, auto& body, auto&) { return body.asleep; });
}

std::span<const ColliderId> RigidBodyView::colliders() const {
  return read(*this, "colliders", [](auto&, auto& body, auto&) { return body.colliders.span(); });
}

std::span<const JointId> RigidBodyView::joints() const {
  return read(*this, "joints", [](auto&, auto& body, auto&) { return body.joints.span(); });
}

std::span<const BodyId> RigidBodyView::ignoredBodies() const {
  return read(*this, "ignoredBodies", [](auto&, auto& body, auto&) { return body.ignored.span(); });
}

}  // namespace keel
