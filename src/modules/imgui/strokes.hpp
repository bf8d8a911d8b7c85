// The look of grips and of the selection.
#pragma once

#include <span>
#include <vector>

#include "viewport.hpp"

namespace keel::detail::panel {

/// Returns a grip's strokes. One that is seen end on, and so cannot be dragged, has none.
std::vector<Stroke> strokesOf(const Grip& grip, const Projection& view);

/// Returns the grip that the pointer is on, or null. A knob comes before a line.
const Grip* gripAt(std::span<const Grip> grips, const Projection& view, Vec3 pixel);

/// Marks each field's place, and outlines the selected bodies after the first, which the host's
/// debug drawing highlights.
void markObjects(const Stage& stage, const Projection& view,
                 std::span<const PanelSelection> selection, std::vector<Stroke>& strokes);

}  // namespace keel::detail::panel
