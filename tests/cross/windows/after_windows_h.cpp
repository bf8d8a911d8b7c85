// Every public header after <windows.h>, with the macros and the functions that it declares.
#ifdef _WIN32

// MinGW's standard library turns `min` and `max` off, so they are put back as MSVC has them.
#include <windows.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <span>
#include <thread>

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))

#if !defined(near) || !defined(far)
#error "<windows.h> should have defined these"
#endif

#include "headers.hpp"

int main() {
  keel::PhysicsWorld world =
      keel::PhysicsWorld::create(keel::makeBox2dAdapter(), {.dimension = keel::Dimension::Two})
          .value();
  const std::vector<keel::Vec3> corners{{0, 0}, {1, 0}, {0, 1}};
  const bool added = world
                         .addBody({.colliders = {{.shape = keel::Rectangle{{1, 1}}},
                                                 {.shape = keel::Polygon{corners}},
                                                 {.shape = keel::Polyline{corners}}}})
                         .ok();
  return added && Rectangle(nullptr, 0, 0, 1, 1) == 0 ? 0 : 1;
}

#endif
