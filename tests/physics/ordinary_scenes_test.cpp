// Generated scenes obey physics. KEEL_ORDINARY_SCENES sets how many are tried.
#include <cstdlib>
#include <set>
#include <string>

#include "conformance/fixture.hpp"
#include "physics/laws.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(OrdinaryScenes);

TEST_P(OrdinaryScenes, ObeyPhysics) {
  KEEL_NEEDS(Feature::Sleep, QueryType::ShapeCast, ShapeType::Capsule,
             planar() ? ShapeType::Polyline : ShapeType::HeightField);
  const char* asked = std::getenv("KEEL_ORDINARY_SCENES");  // NOLINT(concurrency-mt-unsafe)
  const std::uint64_t count = asked != nullptr ? std::stoull(asked) : 25;

  // In 2D these end with a character pinned to a slope, hung on an edge, and crushed under a load.
  std::set<std::uint64_t> scenes{4021, 6907, 7532};
  for (std::uint64_t scene = 0; scene < count; ++scene) scenes.insert(scene);
  for (const std::uint64_t scene : scenes) {
    open();
    EXPECT_EQ(physics::findBrokenLaw(*world, physics::buildOrdinaryScene(*world, scene)),
              std::nullopt)
        << "scene " << scene;
  }
}

}  // namespace
}  // namespace keel::conformance
