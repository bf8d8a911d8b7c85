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
    {KEEL_BOX2D_ADAPTER, Dimension::Two, makeBox2dAdapter, onBareBox2d},
#endif
#ifdef KEEL_HAS_JOLT
    {"jolt", Dimension::Three, makeJoltAdapter, onBareJolt},
#endif
};

// Each file of benchmarks adds its own.
void registerOverhead(const SolverEntry& solver);
void registerScaling(const SolverEntry& solver);
void registerRollback(const SolverEntry& solver);
void registerNetcode(const SolverEntry& solver);
void registerIdle(const SolverEntry& solver);
void registerPlanar(const SolverEntry& solver);
void registerStreaming(const SolverEntry& solver);
void registerSpawning(const SolverEntry& solver);
void registerSoak(const SolverEntry& solver);
void registerSync(const SolverEntry& solver);
void registerLoading(const SolverEntry& solver);
void registerActivity(const SolverEntry& solver);
void registerRecording(const SolverEntry& solver);
void registerMechanisms(const SolverEntry& solver);
void registerContent(const SolverEntry& solver);
void registerTraffic();
void registerPanel(const SolverEntry& solver);

}  // namespace keel::bench
