// A general joint as rows. It has eight freedoms: three offsets, three angles, the distance and the
// swing. Each that does anything is one row, which holds if it is locked and otherwise yields.
#pragma once

#include <cstdint>

#include "rows.hpp"

namespace keel::jolt {

struct Freedom {
  std::uint8_t index;
  Row::Rule rule;

  bool operator==(const Freedom&) const = default;
};

using Freedoms = JPH::StaticArray<Freedom, Rows::Capacity>;

/// One for each row, in their order.
Freedoms freedomsOf(const SolverGeneralJoint& joint);

Rows generalRows(const SolverGeneralJoint& joint, const Stance& stance);

/// What acts on a row that yields, with an angular target on the turn that it is to be sought on.
JointAxis axisAt(const SolverGeneralJoint& joint, const Row& row);

}  // namespace keel::jolt
