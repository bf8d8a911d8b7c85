// Lists a run's events for JSON output, with objects by name.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "keel/world.hpp"

namespace keel::cli {

/// The names of objects, which the world forgets when they go.
struct Names {
  void learnJoints(const PhysicsWorld& world);
  void learnBodies(const PhysicsWorld& world);

  std::map<JointId, std::string> joints;
  std::map<BodyId, std::string> bodies;
};

/// Adds the JSON keys of each event of the last step, in the order that they are dispatched.
void listEvents(const PhysicsWorld& world, const Names& names, std::vector<std::string>& out);

}  // namespace keel::cli
