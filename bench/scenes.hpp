// The scenes that Keel and the bare solvers are compared on. To add one, add a row to `kScenes`.
#pragma once

#include <span>

#include "simulation.hpp"

namespace keel::bench {

struct SceneEntry {
  const char* name;
  double target;  ///< The most that Keel's time may be, over the bare solver's.

  /// With its numbers of bodies divided by `shrink`.
  Scene (*make)(Dimension dimension, int shrink);

  /// The scene with ten times as many bodies, if that is measured too.
  Scene (*makeTenfold)(Dimension dimension, int shrink){};
};

std::span<const SceneEntry> allScenes();

// Those that other benchmarks use too.
Scene pileOf(Dimension dimension, int boxes);
/// Hangs 2 t from 20 links of 5 kg, well clear of the scene, and nudges it.
Scene withLoadedChain(Scene scene, Dimension dimension);
Scene freeFall(Dimension dimension, int boxes);
Scene rays(Dimension dimension, int boxes);

}  // namespace keel::bench
