// The drawing of each kind of joint.
#include <algorithm>
#include <array>
#include <cmath>

#include "debug/marks.hpp"
#include "keel/portable_math.hpp"
#include "kinds/joints/position.hpp"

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

// Draws a circle about an axis, with a spoke to show how it has turned.
void drawDisc(const Pen& pen, Vec3 axis, float radius) {
  const Vec3 spoke = pen.across(axis) * radius;
  pen.circle({}, spoke, cross(normalized(axis), spoke));
  pen.line({}, spoke);
}

void drawStrut(const Pen& onA, const Pen& onB, Color limits, const JointSpec& spec) {
  const WheelJoint& wheel = *spec.desc.kind.as<WheelJoint>();
  const Vec3 axis = normalized(wheel.axis);
  const float mark = onA.canvas.mark;
  drawDisc(onB, wheel.axle, mark / 2);
  drawCoil(onA, inverse(onA.frame) * onB.frame.position, axis * (2 * mark));
  if (!spec.solver.limits) return;
  const Vec3 side = onA.across(axis) * (mark / 2);
  for (const float end : {spec.solver.limits->min, spec.solver.limits->max}) {
    if (std::abs(end) < limits::kMaxSize)
      onA.colored(limits).line(axis * end - side, axis * end + side);
  }
}

void drawLengths(const Pen& pen, const JointFrames& frames, Limits range) {
  const Vec3 along = normalized(frames.onB.position - frames.onA.position);
  if (range.min == range.max || along == Vec3{}) return;
  const Vec3 side = pen.across(along) * (pen.canvas.mark / 2);
  for (const float end : {range.min, range.max}) {
    const Vec3 at = frames.onA.position + along * end;
    if (end > 0 && end < limits::kMaxSize) pen.line(at - side, at + side);
  }
}

// Draws the pitch circles, which meet where the teeth do.
void drawGear(const Pen& onA, const Pen& onB, const GearJoint& gear) {
  if (gear.rack) {
    const Vec3 half = normalized(gear.rack->axis) * (2 * onB.canvas.mark);
    drawDisc(onA, gear.axisA, gear.rack->radius * onA.canvas.metersPerLength);
    return onB.line(-half, half);
  }
  const float span = std::max(length(onB.frame.position - onA.frame.position), onA.canvas.mark);
  const float radius = span / (1 + std::abs(gear.ratio));
  drawDisc(onA, gear.axisA, radius);
  drawDisc(onB, gear.axisB, span - radius);
}

void drawPulleys(const Pen& pen, const JointFrames& frames, const PulleyJoint& rope) {
  const Vec3 overA = rope.pulleyA * pen.canvas.metersPerLength;
  const Vec3 overB = rope.pulleyB * pen.canvas.metersPerLength;
  pen.line(frames.onA.position, overA);
  pen.line(overA, overB);
  pen.line(overB, frames.onB.position);
  for (const Vec3 pulley : {overA, overB}) pen.star(pulley, pen.canvas.mark / 2);
}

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
  if (solver.type != JointType::Spring && solver.type != JointType::Pulley)
    pen.line(frames.onA.position, frames.onB.position);

  const JointKind& kind = joint.spec->desc.kind;
  const Pen limit = onA.colored(limits);
  switch (solver.type) {
    case JointType::Fixed:
    case JointType::Rope: return;
    case JointType::Spring: return drawCoil(pen, frames.onA.position, frames.onB.position);
    case JointType::Slider: return drawSliderTravel(onA, limits, solver.limits);
    case JointType::General: return drawFreedoms(onA, onB, limits, *solver.general);
    case JointType::Wheel: return drawStrut(onA, onB, limits, *joint.spec);
    case JointType::Distance: return drawLengths(pen.colored(limits), frames, *solver.limits);
    case JointType::Target: return (solver.bodyA ? onB : onA).star({}, mark);
    case JointType::Gear: return drawGear(onA, onB, *kind.as<GearJoint>());
    case JointType::Pulley: return drawPulleys(pen, frames, *kind.as<PulleyJoint>());
    case JointType::Hinge:
      onA.circle({}, kAxisX * (mark / 2), kAxisY * (mark / 2));
      if (!pen.canvas.planar) onA.line(kAxisZ * -mark, kAxisZ * mark);
      if (!solver.limits) return;
      drawRange(limit, *solver.limits, kAxisX * (1.5F * mark), kAxisY * (1.5F * mark));
      return onB.line({}, kAxisX * (2 * mark));
    case JointType::Spherical:
      onB.line({}, kAxisX * (2 * mark));
      if (const std::optional<SphericalMotor>& motor = kind.as<SphericalJoint>()->motor) {
        const Quat aligned = joint.spec->aligned;
        limit.arrow({}, inverse(aligned) * motor->targetRotation * aligned * kAxisX * (2 * mark));
      }
      if (solver.coneHalfAngle) drawCone(limit, *solver.coneHalfAngle);
      if (solver.limits) drawRange(limit, *solver.limits, kAxisY * mark, kAxisZ * mark);
  }
}

}  // namespace keel::detail
