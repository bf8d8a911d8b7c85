// What the Add menu offers, and what a copy is.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "parts.hpp"

namespace keel::detail::panel {

/// What a new object is made from, in one of the two worlds.
struct Site {
  const Stage& stage;
  Vec3 place;                    ///< Where something that stands by itself goes.
  std::span<const BodyId> keys;  ///< The selected bodies, in the order that they were selected.
};

struct NewObject {
  const char* label;
  std::string unavailable;  ///< Why it cannot be added now, or empty.
  std::function<Parts(const Site&)> make;
};

/// `bodies` are the selected ones.
std::vector<NewObject> newObjectsFor(PhysicsWorld& world, std::span<const BodyId> bodies);

/// Returns a body as a part, with keys that no object has.
Parts partsOf(BodyDesc body);

/// Returns copies of the chosen things, moved by `by`. A joint to something that is not copied
/// is copied only where that is the world or holds it up.
Parts copiesOf(const Stage& stage, const Chosen& chosen, Vec3 by);

}  // namespace keel::detail::panel
