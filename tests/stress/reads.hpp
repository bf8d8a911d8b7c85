// Every read of the core's API, with arguments from dice.
#pragma once

#include <optional>
#include <vector>

#include "stress/dice.hpp"

namespace keel::stress {

/// Makes a query. If `compare` is set and the dice are tame, it fails the test unless the answer is
/// what a look at each collider in turn gives.
void query(Dice& dice, bool compare);

/// Calls the getters of one handle of each kind, and draws the world.
void look(Dice& dice);

/// Returns how far each of a set of rays gets. They stay put when the origin shifts. A ray that
/// starts on a surface or grazes one has no sure answer, and gives nothing.
std::vector<std::optional<float>> scan(const PhysicsWorld& world, const QueryFilter& filter);

}  // namespace keel::stress
