#include "core/configuration.hpp"

#include "core/world.hpp"

namespace keel::detail {
namespace {

template <class T>
std::string optionText(const T& value) {
  return fmt::format("{}", value);
}

template <class T>
std::string optionText(const std::optional<T>& value) {
  return value ? optionText(*value) : "omitted";
}

struct Comparer {
  template <class T>
  bool operator()(const char* what, const T& saved, const T& own) const {
    return saved == own || check.refuse(ErrorCode::Incompatible, what,
                                        "is {} in the snapshot and {} in this world; {}",
                                        optionText(saved), optionText(own), advice);
  }

  Checker& check;
  const char* advice;
};

}  // namespace

Configuration configurationOf(const World& world) {
  const WorldOptions& options = world.options;
  return {world.dimension,
          options.units,
          options.plane,
          std::string(world.adapter->name()),
          std::string(world.adapter->version()),
          options.sleeping,
          options.destroyBelowHeight,
          options.bounceThreshold,
          options.solverIterations};
}

WorldOptions optionsFor(const Configuration& configuration) {
  return {.dimension = configuration.dimension,
          .sleeping = configuration.sleeping,
          .units = configuration.units,
          .plane = configuration.plane,
          .destroyBelowHeight = configuration.destroyBelowHeight,
          .bounceThreshold = configuration.bounceThreshold,
          .solverIterations = configuration.solverIterations};
}

bool checkSameSpace(const Configuration& saved, const Configuration& own, Checker& check) {
  const Comparer same{check, "they must be the same"};
  return same("dimension", static_cast<int>(saved.dimension), static_cast<int>(own.dimension)) &&
         same("units.metersPerLength", saved.units.metersPerLength, own.units.metersPerLength) &&
         same("units.kilogramsPerMass", saved.units.kilogramsPerMass, own.units.kilogramsPerMass);
}

bool checkSameSolver(const Configuration& saved, const Configuration& own, Checker& check) {
  const Comparer same{check, "an exact restore needs the same, so use Restore::Portable"};
  const Sleeping& a = saved.sleeping;
  const Sleeping& b = own.sleeping;
  return same("the adapter", saved.adapter, own.adapter) &&
         same("the solver's version", saved.adapterVersion, own.adapterVersion) &&
         same("sleeping.enabled", a.enabled, b.enabled) &&
         same("sleeping.linearThreshold", a.linearThreshold, b.linearThreshold) &&
         same("sleeping.angularThreshold", a.angularThreshold, b.angularThreshold) &&
         same("sleeping.seconds", a.seconds, b.seconds) &&
         same("destroyBelowHeight", saved.destroyBelowHeight, own.destroyBelowHeight) &&
         same("bounceThreshold", saved.bounceThreshold, own.bounceThreshold) &&
         same("solverIterations", saved.solverIterations, own.solverIterations);
}

}  // namespace keel::detail
