#include "debug/marks.hpp"

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "core/solver_link.hpp"
#include "schema/tables/fields.hpp"

namespace keel::detail {
namespace {

// Draws the marks of a field's law. Lengths are in metres, like everything that a pen takes.
struct LawMarks {
  void operator()(const UniformField& law) const { flow(law.value); }
  void operator()(const WindField& law) const { flow(law.velocity); }
  void operator()(const WaterField& law) const {
    if (law.current != Vec3{}) flow(law.current);
  }

  void operator()(const RadialField& law) const {
    const Vec3 center = flatLinear(law.center, dimension) * pen.canvas.metersPerLength;
    const float inner = law.strength < 0 ? size : size / 3;
    for (const Vec3 way : {kAxisX, -kAxisX, kAxisY, -kAxisY, kAxisZ, -kAxisZ}) {
      if (!pen.canvas.planar || way.z == 0)
        pen.arrow(center + way * inner, center + way * (size * 4 / 3 - inner));
    }
  }

  void operator()(const VortexField& law) const {
    const Vec3 center = flatLinear(law.center, dimension) * pen.canvas.metersPerLength;
    const Vec3 axis = normalized(flatAngular(law.axis, dimension));
    const Vec3 u = pen.across(axis) * size;
    const Vec3 v = cross(axis, u) * (law.strength < 0 ? -1.0F : 1.0F);
    pen.arc(center, u, v, 0, 1.5F * kPi);
    pen.arrow(center - v, center - v + u / 2);
  }

  // The other laws have neither a direction nor a place.
  template <class Law>
  void operator()(const Law& /*law*/) const {}

  void flow(Vec3 direction) const {
    const Vec3 half = normalized(flatLinear(direction, dimension)) * size;
    const Vec3 side = pen.across(half) * (size / 2);
    for (const float lane : {-1.0F, 0.0F, 1.0F})
      pen.arrow(middle + side * lane - half, middle + side * lane + half);
  }

  const Pen& pen;
  Dimension dimension;
  Vec3 middle;
  float size;
};

class ContactMarks final : public HitSink {
 public:
  ContactMarks(const Pen& pen, ColliderId other) : pen_(pen), other_(other) {}

  bool accepts(ColliderId collider) override { return collider == other_; }

  float add(const SolverHit& hit) override {
    pen_.star(hit.point, pen_.canvas.mark / 5);
    pen_.line(hit.point, hit.point + hit.normal * pen_.canvas.mark);
    return kInfinity;
  }

 private:
  const Pen& pen_;
  ColliderId other_;
};

}  // namespace

void drawField(const Pen& pen, const World& world, const FieldDesc& field) {
  Pose pose;
  if (field.volume) {
    pose = toSolverPose(field.volume->pose, world.dimension, world.si);
    Checker unreported("", world.dimension);
    const auto shape = prepareShape(field.volume->shape, {1, 1, 1}, {world.si.length}, unreported);
    if (shape) drawOutline(pen.in(pose), shape->solver);
  }
  visitHeld(field.law, LawMarks{pen, world.dimension, pose.position, 3 * pen.canvas.mark});
}

void drawContact(const Pen& pen, const World& world, Pair pair) {
  const State& state = world.state;
  const ColliderRecord* own = state.colliders.find(pair.b);
  const ColliderRecord* other = state.colliders.find(pair.a);
  if (own == nullptr || other == nullptr || !mayCollide(state, *own, *other)) return;
  if (!state.bodies[own->body].dynamic()) std::swap(own, other);
  const Pose pose = state.poseOf(*own);
  if (!overlaps(pen.canvas.view,
                grown(transformed(own->spec->shape.bounds, pose), pen.canvas.mark)))
    return;

  const Pen marking{pen.canvas, pen.layer, pen.color, own->body};
  ContactMarks marks(marking, other->id);
  askSolver(world, SolverOverlap{own->spec->shape.solver, pose, kTouchingMargin, other->id, true},
            marks);
}

}  // namespace keel::detail
