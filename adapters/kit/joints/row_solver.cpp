#include "kit/joints/row_solver.hpp"

#include <algorithm>

namespace keel::kit {
namespace {

// The squared length of the part of `direction` that lies along the axes where `freedom` is not 0.
float freePart(Vec3 direction, Vec3f freedom) {
  const Vec3f part{freedom.x > 0 ? direction.x : 0, freedom.y > 0 ? direction.y : 0,
                   freedom.z > 0 ? direction.z : 0};
  return dot(part, part);
}

bool vanishes(const Row& row, const InverseMass& a, const InverseMass& b) {
  constexpr float kLeast = 1e-3F;  // a milliradian off square, or an arm of a millimetre
  const auto diagonalOf = [](const InverseMass& body) {
    return Vec3f{body.inertia[0].x, body.inertia[1].y, body.inertia[2].z};
  };
  return freePart(row.linear, a.linear + b.linear) + freePart(row.angularA, diagonalOf(a)) +
             freePart(row.angularB, diagonalOf(b)) <
         kLeast * kLeast;
}

Vec3 shiftOf(const InverseMass& body, Vec3 impulse) {
  return vectorCast<Vec3>(body.linear * vectorCast<Vec3f>(impulse));
}

Vec3 spinOf(const InverseMass& body, Vec3 impulse) {
  return vectorCast<Vec3>(body.spinFrom(vectorCast<Vec3f>(impulse)));
}

// The change in the rate of `row` that a unit impulse along `other` makes.
float coupling(const Row& row, const PreparedRow& other) {
  return dot(row.linear, other.linearA + other.linearB) + dot(row.angularA, other.angularA) +
         dot(row.angularB, other.angularB);
}

}  // namespace

PreparedRows prepareRows(const Rows& rows, const InverseMass& a, const InverseMass& b) {
  PreparedRows all;
  for (Row row : rows) {
    for (const PreparedRow& earlier : all) {
      if (earlier.row.kind != Row::Kind::Lock) break;
      const float share = coupling(row, earlier) * earlier.mass;
      row.linear -= earlier.row.linear * share;
      row.angularA -= earlier.row.angularA * share;
      row.angularB -= earlier.row.angularB * share;
      row.value -= earlier.row.value * share;
    }
    PreparedRow prepared{row, shiftOf(a, row.linear), spinOf(a, row.angularA),
                         shiftOf(b, row.linear), spinOf(b, row.angularB)};
    const float inverseMass = coupling(row, prepared);
    if (inverseMass > 0 && !vanishes(row, a, b)) prepared.mass = 1 / inverseMass;
    all.add(prepared);
  }
  return all;
}

void prepareResponses(PreparedRows& rows, const SolverJoint& joint, float dt) {
  for (PreparedRow& each : rows.items) {
    if (each.row.kind == Row::Kind::Axis && each.mass > 0)
      each.response = {axisAt(*joint.general, each.row), each.row.value, each.mass, dt};
  }
}

float solveVelocity(const PreparedRow& prepared, float impulse, float rate, SolverMotor motor,
                    float dt) {
  const float mass = prepared.mass;
  const float total = impulse - rate * mass;
  const float most = motor.maxEffort * dt;
  switch (prepared.row.kind) {
    case Row::Kind::Lock: break;
    case Row::Kind::Motor: return std::clamp(total + motor.velocity * mass, -most, most);
    case Row::Kind::Limit:
      return std::max(total - std::max(prepared.row.value, 0.0F) / dt * mass, 0.0F);
    case Row::Kind::Axis:
      return mass > 0 ? prepared.response.impulse(rate - impulse / mass) : total;
  }
  return total;
}

float solvePosition(const PreparedRow& prepared, const SolverJoint& joint, float share) {
  const float amount = -share * errorOf(prepared.row, joint) * prepared.mass;
  if (amount == 0) return 0;

  // The rows hold only for small turns, and axis locks can leave a joint that no turn would close.
  constexpr float kMostTurn = 0.2F;
  const float turn =
      std::max(length(prepared.angularA * amount), length(prepared.angularB * amount));
  return turn > kMostTurn ? amount * (kMostTurn / turn) : amount;
}

}  // namespace keel::kit
