#include "core/configuration.hpp"

#include "core/world.hpp"
#include "schema/comparison.hpp"

namespace keel::detail {
namespace {

template <class T>
bool checkSame(const char* what, const T& saved, const T& own, const char* advice, Checker& check) {
  Difference difference;
  Comparison compare(difference);
  return compare.same(saved, own) || compare.within(what) ||
         check.refuse(ErrorCode::Incompatible, difference.field.c_str(),
                      "is {} in the snapshot and {} in this world; {}", difference.first,
                      difference.second, advice);
}

}  // namespace

Configuration configurationOf(const World& world) {
  Configuration configuration{world.dimension, world.options.units, world.options.plane,
                              std::string(world.adapter->name()),
                              std::string(world.adapter->version())};
  copyRows<SimulationOptions>(world.options, configuration.options);
  return configuration;
}

WorldOptions optionsFor(const Configuration& configuration) {
  WorldOptions options{.dimension = configuration.dimension,
                       .units = configuration.units,
                       .plane = configuration.plane};
  copyRows<SimulationOptions>(configuration.options, options);
  return options;
}

bool checkSameSpace(const Configuration& saved, const Configuration& own, Checker& check) {
  constexpr const char* kAdvice = "they must be the same";
  return checkSame("dimension", static_cast<int>(saved.dimension), static_cast<int>(own.dimension),
                   kAdvice, check) &&
         checkSame("units", saved.units, own.units, kAdvice, check);
}

bool checkSameSolver(const Configuration& saved, const Configuration& own, Checker& check) {
  constexpr const char* kAdvice = "an exact restore needs the same, so use Restore::Portable";
  return checkSame("the adapter", saved.adapter, own.adapter, kAdvice, check) &&
         checkSame("the solver's version", saved.adapterVersion, own.adapterVersion, kAdvice,
                   check) &&
         checkSame("", saved.options, own.options, kAdvice, check);
}

}  // namespace keel::detail
