// Puts the toy solver behind Keel. It checks no input, derives no mass and makes no event: the core
// has done the first two by the time a call arrives, and does the third from what `step` reports.
#include "adapter.hpp"

#include <algorithm>

#include "solver.hpp"

namespace toy {
namespace {

// Keel refuses or warns of whatever is not listed here, so none of it ever reaches the adapter.
constexpr Capabilities kCapabilities{
    .dimensions = {Dimension::Three},
    .shapes = {ShapeType::Sphere, ShapeType::Box},
    .dynamicShapes = {ShapeType::Sphere},
    .ccdModes = {CcdMode::Automatic, CcdMode::Speculative, CcdMode::Swept, CcdMode::Disabled},
    .queries = {QueryType::Raycast, QueryType::Overlap},
    .features = {Feature::ContactEditing, Feature::SurfaceVelocity},
    .tuning = {Tuning::BounceThreshold, Tuning::SolverIterations, Tuning::CcdPredictionDistance},
    .determinism = Determinism::SameRuntime,
    .startImpulses = Impulses::Solved,
    .stayImpulses = Impulses::Solved,
    .defaults = {.solverIterations = 10},
    .traits = {.locatesContacts = true},
};

// The shape comes scaled and in metres. Sensors are parts too, so that queries find them.
Part toPart(const SolverCollider& collider) {
  const Shape& shape = collider.shape.geometry;
  if (const Box* box = shape.as<Box>()) return {collider.id, collider.offset, box->halfExtents};
  return {collider.id, collider.offset, {}, shape.as<Sphere>()->radius};
}

BodyMotion motionOf(const Body& body) {
  return {body.id, body.pose, body.linearVelocity, body.angularVelocity};
}

class Adapter final : public SolverAdapter, private SolverBodyAccess {
 public:
  std::string_view name() const override { return "toy"; }
  std::string_view version() const override { return "1.0"; }
  const Capabilities& capabilities() const override { return kCapabilities; }

  Result<> initialize(const SolverSettings& settings, const ContactRules& rules) override {
    solver_ = {settings, &rules};
    return {};
  }

  void setGravity(Vec3 gravity) override { solver_.settings.gravity = gravity; }

  // Edits that have no call of their own, such as a change of type, come through these three.
  Result<> createBodies(std::span<const SolverBody> records) override {
    for (const SolverBody& record : records) {
      Body& body = solver_.bodies[record.id] = {record};
      for (const SolverCollider& each : record.colliders) body.parts.push_back(toPart(each));
      body.colliders = {};  // The span lasts only for this call.
    }
    return {};
  }

  void destroyBodies(std::span<const BodyId> ids) override {
    for (const BodyId id : ids) solver_.bodies.erase(id);
  }

  Result<> changeColliders(const ColliderChange& change) override {
    Body& body = solver_.bodies.at(change.body);
    for (const ColliderId id : change.removed) {
      std::erase_if(body.parts, [id](const Part& part) { return part.id == id; });
    }
    for (const SolverCollider& collider : change.added) body.parts.push_back(toPart(collider));
    body.mass = change.mass;
    return {};
  }

  // It reports how things are, not what changed. Keel finds the starts and ends.
  Result<> step(float dt, StepOutput& output) override {
    solver_.step(dt);
    for (const auto& [id, body] : solver_.bodies) {
      if (body.type != BodyType::Static) output.moved.push_back(motionOf(body));
    }
    for (const Contact& hit : solver_.contacts) output.touching.push_back({hit.site.a, hit.site.b});
    return {};
  }

  void describeContact(std::size_t index, ContactPhase /*phase*/,
                       std::vector<ContactPoint>& points) override {
    const Contact& hit = solver_.contacts[index];
    const ContactSite& site = hit.site;
    points.push_back({site.pointOnA, site.pointOnB, site.normal, hit.separation, hit.impulse});
  }

  void raycast(const SolverRay& ray, HitSink& sink) const override {
    search(sink, ray.maxDistance, [&](const Body& body, const Part& part) {
      const Probe first = firstAlong(body, part, ray);
      return SolverHit{part.id, first.point, first.normal, first.normal, first.distance};
    });
  }

  // This one query gives the game sensors and their events too.
  void overlap(const SolverOverlap& query, HitSink& sink) const override {
    const float radius = query.shape.geometry.as<Sphere>()->radius;
    search(sink, 0, [&](const Body& body, const Part& part) {
      const Probe on = nearest(body, part, query.pose.position);
      const float depth = radius - on.distance;
      if (depth < -query.margin) return SolverHit{.distance = kInfinity};
      return SolverHit{part.id, on.point, on.normal, on.normal, 0, depth};
    });
  }

  SolverBodyAccess& bodyAccess() override { return *this; }

 private:
  // The sink filters and sorts. After each hit it says how far to look, or -1 for no further.
  template <class Test>
  void search(HitSink& sink, float reach, Test test) const {
    for (const auto& [id, body] : solver_.bodies) {
      for (const Part& part : body.parts) {
        if (!sink.accepts(part.id)) continue;
        const SolverHit hit = test(body, part);
        if (hit.distance <= reach) reach = std::min(reach, sink.add(hit));
      }
    }
  }

  void setPose(BodyId id, const Pose& pose) override { solver_.bodies.at(id).pose = pose; }

  // Impulses and kinematic targets arrive as velocities.
  void setVelocity(BodyId id, Vec3 linear, Vec3 angular) override {
    solver_.bodies.at(id).linearVelocity = linear;
    solver_.bodies.at(id).angularVelocity = angular;
  }

  void applyForce(BodyId id, Vec3 force, Vec3 torque) override {
    solver_.bodies.at(id).force = force;
    solver_.bodies.at(id).torque = torque;
  }

  SolverBodyState readBody(BodyId id) const override {
    const Body& body = solver_.bodies.at(id);
    return {motionOf(body), body.mass.mass, body.center(), body.ccd};
  }

  Solver solver_;
};

}  // namespace

std::unique_ptr<SolverAdapter> makeAdapter() { return std::make_unique<Adapter>(); }

}  // namespace toy
