// Whether a group may sleep. The solver cannot judge that, since it does not see the true motion.
#pragma once

#include "retake/group.hpp"

namespace keel::detail {

/// Returns whether the body has been at rest for long enough to sleep.
bool hasRested(SolvedStep& step, BodyId body);

/// Returns whether `end`, which may be null, leaves awake a dynamic body that has rested, and is
/// still slow.
bool isAboutToSleep(SolvedStep& step, BodyId body, const BodyMotion* end);

/// Returns whether every member has rested and is still slow, and nothing kinematic is moving them.
bool isReadyToSleep(SolvedStep& step, Group& group);

}  // namespace keel::detail
