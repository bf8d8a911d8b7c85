// Puts the toy solver behind Keel. It checks no input, derives no mass and makes no event: the core
// has done the first two by the time a call arrives, and does the third from what `step` reports.
#include "adapter.hpp"

#include <algorithm>

#include "solver.hpp"

namespace toy {
namespace {

// Keel refuses or warns of whatever is not listed here, so none of it ever reaches the adapter.
constexpr keel::Capabilities kCapabilities{
    .dimensions = {keel::Dimension::Three},
    .shapes = {keel::ShapeType::Sphere, keel::ShapeType::Box},
    .dynamicShapes = {keel::ShapeType::Sphere},
    .ccdModes = {keel::CcdMode::Automatic, keel::CcdMode::Speculative, keel::CcdMode::Swept,
                 keel::CcdMode::Disabled},
    .queries = {keel::QueryType::Raycast, keel::QueryType::Overlap},
    .features = {keel::Feature::ContactEditing, keel::Feature::SurfaceVelocity},
    .tuning = {keel::Tuning::BounceThreshold, keel::Tuning::SolverIterations,
               keel::Tuning::CcdPredictionDistance},
    .determinism = keel::Determinism::SameRuntime,
    .startImpulses = keel::Impulses::Solved,
    .stayImpulses = keel::Impulses::Solved,
    .defaults = {.solverIterations = 10},
    .traits = {.locatesContacts = true},
};

// The shape comes scaled and in metres. Sensors are parts too, so that queries find them.
Part toPart(const keel::SolverCollider& collider) {
  const keel::Shape& shape = collider.shape.geometry;
  if (const keel::Box* box = shape.as<keel::Box>())
    return {collider.id, collider.offset, box->halfExtents};
  return {collider.id, collider.offset, {}, shape.as<keel::Sphere>()->radius};
}

keel::BodyMotion motionOf(const Body& body) {
  return {body.id, body.pose, body.linearVelocity, body.angularVelocity};
}

class Adapter final : public keel::SolverAdapter, private keel::SolverBodyAccess {
 public:
  std::string_view name() const override { return "toy"; }
  std::string_view version() const override { return "1.0"; }
  const keel::Capabilities& capabilities() const override { return kCapabilities; }

  keel::Result<> initialize(const keel::SolverSettings& settings,
                            const keel::ContactRules& rules) override {
    solver_ = {settings, &rules};
    return {};
  }

  void setGravity(keel::Vec3 gravity) override { solver_.settings.gravity = gravity; }

  // Edits that have no call of their own, such as a change of type, come through these three.
  keel::Result<> createBodies(std::span<const keel::SolverBody> records) override {
    for (const keel::SolverBody& record : records) {
      Body& body = solver_.bodies[record.id] = {record};
      for (const keel::SolverCollider& each : record.colliders) body.parts.push_back(toPart(each));
      body.colliders = {};  // The span lasts only for this call.
    }
    return {};
  }

  void destroyBodies(std::span<const keel::BodyId> ids) override {
    for (const keel::BodyId id : ids) solver_.bodies.erase(id);
  }

  keel::Result<> changeColliders(const keel::ColliderChange& change) override {
    Body& body = solver_.bodies.at(change.body);
    for (const keel::ColliderId id : change.removed) {
      std::erase_if(body.parts, [id](const Part& part) { return part.id == id; });
    }
    for (const keel::SolverCollider& collider : change.added)
      body.parts.push_back(toPart(collider));
    body.mass = change.mass;
    return {};
  }

  // It reports how things are, not what changed. Keel finds the starts and ends.
  keel::Result<> step(float dt, keel::StepOutput& output) override {
    solver_.step(dt);
    for (const auto& [id, body] : solver_.bodies) {
      if (body.type != keel::BodyType::Static) output.moved.push_back(motionOf(body));
    }
    for (const Contact& hit : solver_.contacts) output.touching.push_back({hit.site.a, hit.site.b});
    return {};
  }

  void describeContact(std::size_t index, keel::ContactPhase /*phase*/,
                       std::vector<keel::ContactPoint>& points) override {
    const Contact& hit = solver_.contacts[index];
    const keel::ContactSite& site = hit.site;
    points.push_back({site.pointOnA, site.pointOnB, site.normal, hit.separation, hit.impulse});
  }

  void raycast(const keel::SolverRay& ray, keel::HitSink& sink) const override {
    search(sink, ray.maxDistance, [&](const Body& body, const Part& part) {
      const Probe first = firstAlong(body, part, ray);
      return keel::SolverHit{part.id, first.point, first.normal, first.normal, first.distance};
    });
  }

  // This one query gives the game sensors and their events too.
  void overlap(const keel::SolverOverlap& query, keel::HitSink& sink) const override {
    const float radius = query.shape.geometry.as<keel::Sphere>()->radius;
    search(sink, 0, [&](const Body& body, const Part& part) {
      const Probe on = nearest(body, part, query.pose.position);
      const float depth = radius - on.distance;
      if (depth < -query.margin) return keel::SolverHit{.distance = keel::kInfinity};
      return keel::SolverHit{part.id, on.point, on.normal, on.normal, 0, depth};
    });
  }

  keel::SolverBodyAccess& bodyAccess() override { return *this; }

 private:
  // The sink filters and sorts. After each hit it says how far to look, or -1 for no further.
  template <class Test>
  void search(keel::HitSink& sink, float reach, Test test) const {
    for (const auto& [id, body] : solver_.bodies) {
      for (const Part& part : body.parts) {
        if (!sink.accepts(part.id)) continue;
        const keel::SolverHit hit = test(body, part);
        if (hit.distance <= reach) reach = std::min(reach, sink.add(hit));
      }
    }
  }

  void setPose(keel::BodyId id, const keel::Pose& pose) override {
    solver_.bodies.at(id).pose = pose;
  }

  // Impulses and kinematic targets arrive as velocities.
  void setVelocity(keel::BodyId id, keel::Vec3 linear, keel::Vec3 angular) override {
    solver_.bodies.at(id).linearVelocity = linear;
    solver_.bodies.at(id).angularVelocity = angular;
  }

  void applyForce(keel::BodyId id, keel::Vec3 force, keel::Vec3 torque) override {
    solver_.bodies.at(id).force = force;
    solver_.bodies.at(id).torque = torque;
  }

  keel::SolverBodyState readBody(keel::BodyId id) const override {
    const Body& body = solver_.bodies.at(id);
    return {motionOf(body), body.mass.mass, body.center(), body.ccd};
  }

  Solver solver_;
};

}  // namespace

std::unique_ptr<keel::SolverAdapter> makeAdapter() { return std::make_unique<Adapter>(); }

}  // namespace toy
