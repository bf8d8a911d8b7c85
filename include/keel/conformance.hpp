// The conformance kit: the GoogleTest suite that every adapter must pass. Link `keel::conformance`.
#pragma once

#include <vector>

#include "keel/solver/adapter.hpp"

namespace keel::conformance {

/// Runs the kit as the whole of a test program's `main`: `return run(argc, argv,
/// {makeMyAdapter});`. Call it once.
///
/// Runs the kit on each adapter, in each dimension that it declares, along with any tests of the
/// program's own. It takes GoogleTest's flags. A test that needs what an adapter does not declare
/// is skipped, and the run ends by listing what was skipped and why.
///
/// Returns 0 if no test failed, and 1 if one did. Returns 2, having said why, if there is nothing
/// to run, or an adapter is null, declares no dimension or has the name of another.
int run(int argc, char** argv, const std::vector<AdapterFactory>& adapters);

}  // namespace keel::conformance
