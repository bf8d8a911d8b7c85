#include "debug/marks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "keel/portable_math.hpp"
#include "kinds/joints/position.hpp"
#include "schema/tables/fields.hpp"

namespace keel::detail {
namespace {

// Draws an angular range as a fan in the plane of `u` and `v`.
void drawRange(const Pen& pen, Limits range, Vec3 u, Vec3 v) {
  pen.arc({}, u, v, range.min, range.max);
  if (range.max - range.min >= 2 * kPi) return;
  for (const float end : {range.min, range.max})
    pen.line({}, u * portable::cos(end) + v * portable::sin(end));
}

void drawSliderTravel(const Pen& onA, Color color, std::optional<Limits> range) {
  const float mark = onA.canvas.mark;
  const Limits shown = range.value_or(Limits{-limits::kMaxSize, limits::kMaxSize});
  const auto endAt = [&](float end) {
    if (std::abs(end) >= limits::kMaxSize) return std::copysign(4 * mark, end);
    onA.colored(color).line({end, -mark / 2}, {end, mark / 2});
    return end;
  };
  const float from = endAt(shown.min);
  onA.line(kAxisX * from, kAxisX * endAt(shown.max));
}

void drawCone(const Pen& onA, float halfAngle) {
  const float size = 2 * onA.canvas.mark;
  const Vec3 center = kAxisX * (size * portable::cos(halfAngle));
  const float radius = size * portable::sin(halfAngle);
  onA.circle(center, kAxisY * radius, kAxisZ * radius);
  for (const Vec3 side : {kAxisY, kAxisZ, -kAxisY, -kAxisZ}) onA.line({}, center + side * radius);
}

// Each axis in turn is drawn as X, the way a slider's and a spherical joint's are.
void drawFreedoms(const Pen& onA, const Pen& onB, Color color, const SolverGeneralJoint& joint) {
  constexpr std::array<Quat, 3> kFromX{{{}, {0.5F, 0.5F, 0.5F, 0.5F}, {-0.5F, -0.5F, -0.5F, 0.5F}}};
  const auto isLocked = [](const JointAxis& axis) {
    return axis.limits && axis.limits->min == axis.limits->max;
  };
  const float mark = onA.canvas.mark;
  for (std::size_t index = 0; index < kFromX.size(); ++index) {
    const Pen along = onA.in(onA.frame * Pose{{}, kFromX[index]});
    const Pen limit = along.colored(color);
    const auto radial = [index](const std::optional<RadialLimit>& range, bool withoutAxis) {
      const bool here =
          range && (range->axis ? range->axis == static_cast<Axis>(index) : withoutAxis);
      return here ? range->limits : Limits{kInfinity, kInfinity};
    };
    onB.line({}, kFromX[index] * kAxisX * mark);
    if (!isLocked(joint.linear[index])) drawSliderTravel(along, color, joint.linear[index].limits);
    if (const JointAxis& turn = joint.angular[index]; turn.limits && !isLocked(turn)) {
      drawRange(limit, *turn.limits, kAxisY * mark, kAxisZ * mark);
    }
    for (const auto end : {&Limits::min, &Limits::max}) {
      const float radius = radial(joint.distance, true).*end;
      const float angle = radial(joint.swing, index == 0).*end;
      if (std::isfinite(radius)) limit.circle({}, kAxisY * radius, kAxisZ * radius);
      if (std::isfinite(angle)) drawCone(limit, angle);
    }
  }
}

void drawCoil(const Pen& pen, Vec3 from, Vec3 to) {
  constexpr int kBends = 12;
  const Vec3 side = pen.across(to - from) * (pen.canvas.mark / 2);
  Vec3 last = from;
  for (int bend = 0; bend < kBends; ++bend) {
    const Vec3 next = lerp(from, to, (static_cast<float>(bend) + 1.5F) / (kBends + 2)) +
                      (bend % 2 == 0 ? side : -side);
    pen.line(std::exchange(last, next), next);
  }
  pen.line(last, to);
}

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

void drawJoint(const Pen& pen, Color limits, const State& state, const JointRecord& joint) {
  const SolverJoint& solver = joint.spec->solver;
  const JointFrames frames = worldFrames(state, *joint.spec);
  const Pen onA = pen.in(frames.onA);
  const Pen onB = pen.in(frames.onB);
  const float mark = pen.canvas.mark;
  for (const auto& [body, end] : {std::pair{solver.bodyA, &onA}, std::pair{solver.bodyB, &onB}}) {
    end->star({}, mark / 4);
    if (body && state.bodies[body].dynamic()) {
      pen.line(centerOf(state.bodies[body], state.motionOf(state.bodies[body])),
               end->frame.position);
    }
  }
  if (solver.type != JointType::Spring) pen.line(frames.onA.position, frames.onB.position);

  const Pen limit = onA.colored(limits);
  switch (solver.type) {
    case JointType::Fixed:
    case JointType::Rope: return;
    case JointType::Spring: return drawCoil(pen, frames.onA.position, frames.onB.position);
    case JointType::Slider: return drawSliderTravel(onA, limits, solver.limits);
    case JointType::General: return drawFreedoms(onA, onB, limits, *solver.general);
    case JointType::Hinge:
      onA.circle({}, kAxisX * (mark / 2), kAxisY * (mark / 2));
      if (!pen.canvas.planar) onA.line(kAxisZ * -mark, kAxisZ * mark);
      if (!solver.limits) return;
      drawRange(limit, *solver.limits, kAxisX * (1.5F * mark), kAxisY * (1.5F * mark));
      return onB.line({}, kAxisX * (2 * mark));
    case JointType::Spherical:
      onB.line({}, kAxisX * (2 * mark));
      if (solver.coneHalfAngle) drawCone(limit, *solver.coneHalfAngle);
      if (solver.limits) drawRange(limit, *solver.limits, kAxisY * mark, kAxisZ * mark);
  }
}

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
  world.adapter->overlap({own->spec->shape.solver, pose, kTouchingMargin, other->id, true}, marks);
}

}  // namespace keel::detail
