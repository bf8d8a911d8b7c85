// Draws each shape as a wireframe that lies on its surface.
#pragma once

#include "debug/pen.hpp"
#include "keel/solver/records.hpp"

namespace keel::detail {

void drawOutline(const Pen& pen, const SolverShape& shape);

}  // namespace keel::detail
