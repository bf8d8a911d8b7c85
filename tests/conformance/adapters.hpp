// How a test program tells the suites which adapters to run on.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "keel/solver/adapter.hpp"

namespace keel::conformance {

/// Makes a fresh adapter on each call.
using AdapterFactory = std::function<std::unique_ptr<SolverAdapter>()>;

/// Defined by the test program. Every test runs on each adapter, in each dimension it declares.
std::vector<AdapterFactory> adaptersUnderTest();

}  // namespace keel::conformance
