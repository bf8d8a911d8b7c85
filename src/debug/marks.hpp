// The drawing of each thing: a joint, a field, a contact or a shape.
#pragma once

#include "core/world.hpp"
#include "debug/pen.hpp"
#include "keel/solver/records.hpp"
#include "kinds/vehicles/records.hpp"

namespace keel::detail {

void drawJoint(const Pen& pen, Color limits, const State& state, const JointRecord& joint);
void drawVehicle(const Pen& pen, Color sliding, const World& world, const VehicleMotion& vehicle);
void drawField(const Pen& pen, const World& world, const FieldDesc& field);

/// Draws a contact. It asks the solver where the pair touches, since only new contacts' points are
/// kept.
void drawContact(const Pen& pen, const World& world, Pair pair);

void drawOutline(const Pen& pen, const SolverShape& shape);

}  // namespace keel::detail
