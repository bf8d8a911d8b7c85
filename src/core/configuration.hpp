// What a world was made with, as far as a snapshot of it depends on that.
#pragma once

#include <string>

#include "schema/tables/options.hpp"
#include "support/checker.hpp"

namespace keel::detail {

struct World;

/// The options whose rows have `Effect::Simulation`, as the world resolved them.
struct SimulationOptions : WorldOptions {};

constexpr bool affectsSimulation(const RowInfo& row) {
  return row.disturbs.contains(Effect::Simulation);
}

KEEL_PARTIAL_TABLE(SimulationOptions, WorldOptions, affectsSimulation);

struct Configuration {
  Dimension dimension{Dimension::Three};
  Units units{};
  SimulationPlane plane{};

  // Only an exact restore needs the following members to match.
  std::string adapter{}, adapterVersion{};
  SimulationOptions options{};
};

KEEL_TABLE(Configuration, KEEL_ROW(dimension), KEEL_ROW(units), KEEL_ROW(plane, .label = true),
           KEEL_ROW(adapter, .hidden = true), KEEL_ROW(adapterVersion, .hidden = true),
           KEEL_ROW(options, .flat = true));

Configuration configurationOf(const World& world);

/// Returns options that create a world with this configuration. They leave out those that are
/// state, such as gravity.
WorldOptions optionsFor(const Configuration& configuration);

// `checkSameSpace` and `checkSameSolver` refuse with `Incompatible`, naming what differs.
bool checkSameSpace(const Configuration& saved, const Configuration& own, Checker& check);
bool checkSameSolver(const Configuration& saved, const Configuration& own, Checker& check);

}  // namespace keel::detail
