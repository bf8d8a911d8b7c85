// The solvers that this build can measure.
#pragma once

#include <keel/box2d.hpp>
#include <keel/jolt.hpp>
#include <memory>

#include "simulation.hpp"

namespace keel::bench {

struct SolverEntry {
  const char* name;
  Dimension dimension;
  std::unique_ptr<SolverAdapter> (*makeAdapter)();
  std::unique_ptr<Simulation> (*makeBare)(const Scene&);
};

inline constexpr SolverEntry kSolvers[] = {
#ifdef KEEL_HAS_BOX2D
    {"box2d", Dimension::Two, makeBox2dAdapter, onBareBox2d},
#endif
#ifdef KEEL_HAS_JOLT
    {"jolt", Dimension::Three, makeJoltAdapter, onBareJolt},
#endif
};

// Each file of benchmarks adds its own.
void registerRollback();
void registerStreaming();
void registerLoading();
void registerPanel();

}  // namespace keel::bench
