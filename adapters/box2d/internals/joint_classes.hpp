// Box2D 2.4.1's joints with their faults corrected. None minds whole turns in its bodies' angles.
//
// Box2D solves a limit or a motor apart from the rest of its joint, as if the body could turn about
// its own centre. For a small body on a long arm the joint then undoes nearly all of each
// correction, so the limit gives way and the motor lags. Where Box2D does solve three rows as one,
// it inverts their matrix in single precision, and such a joint explodes. These classes solve with
// `kit::AxisSolver` instead.
#pragma once

#include <algorithm>
#include <cmath>
#include <new>
#include <optional>

#include "box2d/common/convert.hpp"
#include "box2d/internals/members.hpp"
#include "kit/joints/axis_solver.hpp"

namespace keel::box2d {

using kit::AxisSolver;
using Row = kit::PlanarRow;

inline float excessOf(float value, float lower, float upper) {
  return value - std::clamp(value, lower, upper);
}

inline std::optional<double> unlessZero(float error) {
  return error != 0 ? std::optional<double>(error) : std::nullopt;
}

/// The base of the corrected weld, hinge and slider.
template <class Stock>
class RigidJoint : public Stock {
 public:
  explicit RigidJoint(const Stock& stock) : Stock(stock) {}

 protected:
  /// The arms from each body's centre to its anchor, and the gap from A's anchor to B's.
  struct Anchors {
    b2Vec2 armA, armB, gap;
  };

  Anchors anchorsAt(const b2Position& a, const b2Position& b) const {
    const b2Vec2 armA = b2Mul(rotationOf(a.a), this->m_localAnchorA - this->m_localCenterA);
    const b2Vec2 armB = b2Mul(rotationOf(b.a), this->m_localAnchorB - this->m_localCenterB);
    return {armA, armB, (b.c - a.c) + (armB - armA)};
  }

  /// The joint's angle, on the turn nearest `middle`. Box2D takes the difference of its bodies'
  /// angles, which jump by whole turns when they are wrapped or a body is teleported.
  float angleNear(float middle, const b2Position& a, const b2Position& b) const {
    const double offset = double{b.a} - a.a - this->m_referenceAngle - middle;
    return static_cast<float>(
        middle + (std::abs(offset) < kTurn / 2 ? offset : std::remainder(offset, kTurn)));
  }

  AxisSolver::InverseMasses inverseMasses() const {
    return {this->m_invMassA, this->m_invMassB, this->m_invIA, this->m_invIB};
  }

  /// Returns a solver that locks the two anchors together, with the joint's angle as its axis.
  AxisSolver pivot(b2Vec2 armA, b2Vec2 armB) const {
    return {
        inverseMasses(), {Row{1, 0, -armA.y, -armB.y}, Row{0, 1, armA.x, armB.x}}, Row{0, 0, 1, 1}};
  }
};

class Weld final : public RigidJoint<b2WeldJoint> {
 public:
  using RigidJoint::RigidJoint;

 private:
  void SolveVelocityConstraints(const b2SolverData& data) override {
    b2Velocity& a = data.velocities[m_indexA];
    b2Velocity& b = data.velocities[m_indexB];
    const AxisSolver solver = pivot(m_rA, m_rB);
    const double turn = -solver.mass() * solver.speed(a, b);
    const auto [x, y] = solver.solve(turn, a, b);
    m_impulse += b2Vec3(static_cast<float>(x), static_cast<float>(y), static_cast<float>(turn));
  }

  bool SolvePositionConstraints(const b2SolverData& data) override {
    b2Position& a = data.positions[m_indexA];
    b2Position& b = data.positions[m_indexB];
    const auto [armA, armB, gap] = anchorsAt(a, b);
    const float angle = angleNear(0, a, b);
    pivot(armA, armB).correct({gap.x, gap.y}, angle, a, b);
    return gap.Length() <= b2_linearSlop && std::abs(angle) <= b2_angularSlop;
  }
};

/// The base of the corrected hinge and slider, which have a motor and limits.
template <class Stock>
class MotorizedJoint : public RigidJoint<Stock> {
 public:
  using RigidJoint<Stock>::RigidJoint;

 protected:
  /// How far the joint may still move to each limit. A distance is negative past the limit.
  struct LimitDistances {
    float below{}, above{};
  };

  /// Runs one velocity iteration, and returns the impulses of the locked rows.
  std::array<double, 2> drive(const AxisSolver& solver, LimitDistances toLimits, float maxEffort,
                              const b2SolverData& data) {
    b2Velocity& a = data.velocities[this->m_indexA];
    b2Velocity& b = data.velocities[this->m_indexB];
    const double mass = solver.mass();
    if (mass == 0) return solver.solve(0, a, b);

    // `accumulate` adjusts a clamped total impulse so that the speed approaches `wanted`.
    double speed = solver.speed(a, b);
    double impulse = 0;
    const auto accumulate = [&](float& total, double sign, double wanted, double least,
                                double most) {
      const double before = total;
      total = static_cast<float>(std::clamp(before + sign * mass * (wanted - speed), least, most));
      impulse += sign * (total - before);
      speed += sign * (total - before) / mass;
    };

    const double slowest =
        this->m_enableLimit ? -std::max(toLimits.below, 0.0F) * data.step.inv_dt : -kInfinity;
    const double fastest =
        this->m_enableLimit ? std::max(toLimits.above, 0.0F) * data.step.inv_dt : kInfinity;
    if (this->m_enableMotor) {
      // A motor that fought its limit would wind up two opposed impulses until they lost precision.
      const double wanted = std::clamp<double>(this->m_motorSpeed, slowest, fastest);
      const double most = maxEffort * data.step.dt;
      accumulate(this->m_motorImpulse, 1, wanted, -most, most);
    }
    if (this->m_enableLimit) {
      accumulate(this->m_lowerImpulse, 1, slowest, 0, kInfinity);
      accumulate(this->m_upperImpulse, -1, fastest, 0, kInfinity);
    }
    return solver.solve(impulse, a, b);
  }
};

class Hinge final : public MotorizedJoint<b2RevoluteJoint> {
 public:
  using MotorizedJoint::MotorizedJoint;

 private:
  float angle(const b2SolverData& data) const {
    return angleNear((m_lowerAngle + m_upperAngle) / 2, data.positions[m_indexA],
                     data.positions[m_indexB]);
  }

  void InitVelocityConstraints(const b2SolverData& data) override {
    b2RevoluteJoint::InitVelocityConstraints(data);
    if (m_enableLimit) m_angle = angle(data);
    m_K = m_K.GetInverse();  // Box2D's own solve, which is never called, would do this in each pass
  }

  void solvePivot(const b2SolverData& data) {
    b2Velocity& a = data.velocities[m_indexA];
    b2Velocity& b = data.velocities[m_indexB];
    const b2Vec2 impulse = b2Mul(m_K, (a.v + b2Cross(a.w, m_rA)) - (b.v + b2Cross(b.w, m_rB)));
    m_impulse += impulse;
    a = {a.v - m_invMassA * impulse, a.w - m_invIA * b2Cross(m_rA, impulse)};
    b = {b.v + m_invMassB * impulse, b.w + m_invIB * b2Cross(m_rB, impulse)};
  }

  void SolveVelocityConstraints(const b2SolverData& data) override {
    if (!m_enableLimit && !m_enableMotor) return solvePivot(data);
    const LimitDistances toLimits{m_angle - m_lowerAngle, m_upperAngle - m_angle};
    const auto [x, y] = drive(pivot(m_rA, m_rB), toLimits, m_maxMotorTorque, data);
    m_impulse += toB2(planar::Vec2{x, y});
  }

  bool SolvePositionConstraints(const b2SolverData& data) override {
    if (!m_enableLimit) return b2RevoluteJoint::SolvePositionConstraints(data);
    b2Position& a = data.positions[m_indexA];
    b2Position& b = data.positions[m_indexB];
    const auto [armA, armB, gap] = anchorsAt(a, b);
    const float excess = std::clamp(excessOf(angle(data), m_lowerAngle, m_upperAngle),
                                    -b2_maxAngularCorrection, b2_maxAngularCorrection);
    pivot(armA, armB).correct({gap.x, gap.y}, unlessZero(excess), a, b);
    return gap.Length() <= b2_linearSlop && std::abs(excess) <= b2_angularSlop;
  }
};

class Slider final : public MotorizedJoint<b2PrismaticJoint> {
 public:
  using MotorizedJoint::MotorizedJoint;

 private:
  void SolveVelocityConstraints(const b2SolverData& data) override {
    if (!m_enableLimit && !m_enableMotor) return b2PrismaticJoint::SolveVelocityConstraints(data);
    const AxisSolver solver(inverseMasses(), {Row{m_perp.x, m_perp.y, m_s1, m_s2}, Row{0, 0, 1, 1}},
                            Row{m_axis.x, m_axis.y, m_a1, m_a2});
    const LimitDistances toLimits{m_translation - m_lowerTranslation,
                                  m_upperTranslation - m_translation};
    const auto [across, turn] = drive(solver, toLimits, m_maxMotorForce, data);
    m_impulse += toB2(planar::Vec2{across, turn});
  }

  // Box2D 2.4.1's own position solver also pulls a slider whose limits are nearly equal to 0,
  // wherever they are.
  bool SolvePositionConstraints(const b2SolverData& data) override {
    b2Position& a = data.positions[m_indexA];
    b2Position& b = data.positions[m_indexB];
    const Anchors now = anchorsAt(a, b);
    const b2Vec2 axis = b2Mul(rotationOf(a.a), m_localXAxisA);
    const b2Vec2 across = b2Cross(1.0F, axis);
    const auto along = [&now](b2Vec2 direction) {
      return Row{direction.x, direction.y, b2Cross(now.gap + now.armA, direction),
                 b2Cross(now.armB, direction)};
    };

    const float drift = b2Dot(across, now.gap);
    const float angle = angleNear(0, a, b);
    const float excess =
        m_enableLimit ? excessOf(b2Dot(axis, now.gap), m_lowerTranslation, m_upperTranslation) : 0;
    AxisSolver(inverseMasses(), {along(across), Row{0, 0, 1, 1}}, along(axis))
        .correct({drift, angle}, unlessZero(excess), a, b);
    return std::max(std::abs(drift), std::abs(excess)) <= b2_linearSlop &&
           std::abs(angle) <= b2_angularSlop;
  }
};

/// A rope or a spring. Box2D 2.4.1 floors every length at 5 mm, which would stop a body dead as it
/// passed its anchor.
class DistanceJoint final : public b2DistanceJoint {
 public:
  /// A length that is still finite when it is divided by the length of a step.
  static constexpr float kUnlimited = 1e20F;

  DistanceJoint(const b2DistanceJoint& stock, const SolverJoint& record, float maxLength)
      : b2DistanceJoint(stock) {
    m_minLength = -kUnlimited;
    m_maxLength = maxLength;
    m_length = record.length;
    m_u.SetZero();

    // Without stiffness Box2D drops the damping, and with less than this it overflows.
    constexpr float kLeastStiffness = 1e-20F;
    if (record.stiffness > 0 || record.damping > 0) {
      m_stiffness = std::max(record.stiffness, kLeastStiffness);
      m_damping = record.damping;
    }
  }
};

/// Creates a joint of the class `Corrected`, and fills in its slot's `joint` and `warmStart`.
///
/// Box2D makes only its own classes. So `Corrected` adds no data to `Stock`, the class that `def`
/// describes, and is built in the place of the joint that Box2D made.
template <class Corrected, class Stock, class... Arguments>
JointSlot createAs(const b2JointDef& def, const Arguments&... arguments) {
  static_assert(sizeof(Corrected) == sizeof(Stock));
  auto* place = static_cast<Stock*>(def.bodyB->GetWorld()->CreateJoint(&def));
  const Stock stock = *place;
  place->~Stock();
  return {new (place) Corrected(stock, arguments...), JointMembers<Stock>::warmStart};
}

}  // namespace keel::box2d
