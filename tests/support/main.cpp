// The suites run on whichever of Keel's own adapters this build has.
#include "keel/box2d.hpp"
#include "keel/conformance.hpp"
#include "keel/jolt.hpp"

int main(int argc, char** argv) {
  std::vector<keel::AdapterFactory> adapters;
#ifdef KEEL_HAS_BOX2D
  adapters.emplace_back([] { return keel::makeBox2dAdapter(); });
#endif
#ifdef KEEL_HAS_JOLT
  adapters.emplace_back([] { return keel::makeJoltAdapter(); });
#endif
  return keel::conformance::run(argc, argv, adapters);
}
