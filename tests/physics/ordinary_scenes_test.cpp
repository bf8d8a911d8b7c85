// Generated scenes obey physics. KEEL_ORDINARY_SCENES sets how many are tried.
#include <cstdlib>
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
  for (std::uint64_t scene = 0; scene < count; ++scene) {
    open();
    EXPECT_EQ(physics::findBrokenLaw(*world, physics::buildOrdinaryScene(*world, scene)),
              std::nullopt)
        << "scene " << scene;
  }
}

}  // namespace
}  // namespace keel::conformance
