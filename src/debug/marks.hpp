// The drawings of what has no shape: joints, fields and contacts.
#pragma once

#include "core/world.hpp"
#include "debug/pen.hpp"

namespace keel::detail {

void drawJoint(const Pen& pen, Color limits, const State& state, const JointRecord& joint);
void drawField(const Pen& pen, const World& world, const FieldDesc& field);

/// Draws a contact. It asks the solver where the pair touches, since only new contacts' points are
/// kept.
void drawContact(const Pen& pen, const World& world, Pair pair);

}  // namespace keel::detail
