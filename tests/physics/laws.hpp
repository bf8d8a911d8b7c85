// Plays an ordinary scene, and holds it to physics.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "physics/ordinary_scene.hpp"

namespace keel::physics {

/// The characters walk and the car drives for two seconds. Then nothing has a source of energy, and
/// the scene is left to come to rest. Returns the first of these that does not hold:
///
/// - nothing gets under the ground, or out of the arena;
/// - energy does not grow with no source;
/// - joints stay together;
/// - what has stopped moving falls asleep.
///
/// `watch` is called after each step.
std::optional<std::string> findBrokenLaw(PhysicsWorld& world, const OrdinaryScene& scene,
                                         const std::function<void()>& watch = {});

}  // namespace keel::physics
