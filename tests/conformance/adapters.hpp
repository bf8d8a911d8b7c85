// The adapters that the suites run on.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "keel/conformance.hpp"

namespace keel::conformance {

/// One adapter in one dimension.
struct Solver {
  AdapterFactory make{};
  Dimension dimension{Dimension::Three};
  std::string label{};  ///< Such as "jolt_3d".
};

void PrintTo(const Solver& solver, std::ostream* out);

/// Those that `run` was given. GoogleTest asks when it starts, which is inside `run`.
const std::vector<Solver>& solversUnderTest();

}  // namespace keel::conformance
