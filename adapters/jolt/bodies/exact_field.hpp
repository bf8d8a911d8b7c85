// A height field of any proportions, at its exact heights.
//
// Jolt 5.5's own is square, and rounds each height to 8 bits of the range around it. Beside a cliff
// that moves the ground by half a metre.
#pragma once

#include <cstdint>

#include "jolt/common/solver.hpp"
#include "keel/shapes.hpp"

namespace keel::jolt {

inline constexpr JPH::EShapeSubType kExactField = JPH::EShapeSubType::User8;

/// Tells Jolt how to collide with the shape. Call it once, after Jolt's own types are registered.
void registerExactField();

JPH::RefConst<JPH::Shape> makeExactField(const HeightField& field);

/// Returns `SolverHit::triangle` for a piece of the shape.
std::uint32_t triangleOfExactField(const JPH::Shape& field, const JPH::SubShapeID& piece);

}  // namespace keel::jolt
