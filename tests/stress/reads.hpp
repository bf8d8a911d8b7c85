// Every read of the core's API, with arguments from dice.
#pragma once

#include "stress/dice.hpp"

namespace keel::stress {

/// Makes a query. If `compare` is set and the dice are tame, it fails the test unless the answer is
/// what a look at each collider in turn gives.
void query(Dice& dice, bool compare);

/// Calls the getters of one handle of each kind, and draws the world.
void look(Dice& dice);

}  // namespace keel::stress
