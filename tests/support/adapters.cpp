// The suites run on whichever of Keel's own adapters this build has.
#include "conformance/adapters.hpp"

#include "keel/box2d.hpp"
#include "keel/jolt.hpp"

namespace keel::conformance {

std::vector<AdapterFactory> adaptersUnderTest() {
  return {
#ifdef KEEL_HAS_BOX2D
      [] { return makeBox2dAdapter(); },
#endif
#ifdef KEEL_HAS_JOLT
      [] { return makeJoltAdapter(); },
#endif
  };
}

}  // namespace keel::conformance
