// Picks an adapter at run time: by a name from a settings file, or by what the game needs.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keel/capabilities.hpp"
#include "keel/options.hpp"
#include "keel/result.hpp"
#include "keel/solver/adapter.hpp"

namespace keel {

/// The name that asks for the first solver that has what is needed.
inline constexpr std::string_view kAutoSolver = "auto";

/// What an adapter's `Capabilities` must include. `io::needsOf` works it out for a scene.
struct SolverNeeds {
  std::optional<Dimension> dimension{};               ///< Omitted: either.
  Determinism determinism{Determinism::SameRuntime};  ///< The minimum. The default is a world's.
  EnumSet<ShapeType> shapes{}, dynamicShapes{};
  EnumSet<CcdMode> ccdModes{};
  EnumSet<QueryType> queries{};
  EnumSet<Feature> features{};
  EnumSet<Tuning> tuning{};
  EnumSet<JointType> joints{};

  bool operator==(const SolverNeeds&) const = default;
};

/// Each need that `capabilities` does not meet, such as "3D" or "Feature::Threads".
std::vector<std::string> unmetNeeds(const Capabilities& capabilities, const SolverNeeds& needs);

struct RegisteredSolver {
  std::string name{}, version{};
  Capabilities capabilities{};
  AdapterFactory make{};
};

struct PassedOver {
  std::string name{};
  std::string reason{};  ///< Follows the name in a sentence: "lacks 3D and Feature::Threads".

  bool operator==(const PassedOver&) const = default;
};

struct SolverChoice {
  std::unique_ptr<SolverAdapter> adapter{};  ///< A new adapter, for `PhysicsWorld::create`.
  std::vector<PassedOver> passedOver{};      ///< Every other solver, in the registry's order.
};

/// A list of solvers, in order of preference. It is a plain value that starts empty: nothing
/// registers itself, so a game links only the solvers that it names. It has no diagnostic sink.
class SolverRegistry {
 public:
  /// Appends a solver under its adapter's own name, creating one adapter to read that name. Fails
  /// with `InvalidArgument` if the factory gives no adapter, or the name is empty, taken or "auto".
  Result<> add(AdapterFactory make);

  /// Returns the solvers in the order they were added. The span is valid until the next `add`.
  std::span<const RegisteredSolver> solvers() const { return solvers_; }

  /// Makes the adapter of that name, or for `kAutoSolver` the first that meets `needs`. A solver
  /// that was named is never replaced by another, but where no name matches exactly, one that
  /// differs only by trailing digits does: "box2d" finds "box2d3".
  ///
  /// Fails with `InvalidArgument` on an unknown name, listing the known ones; with `Unsupported` if
  /// the needs are not met, saying what each candidate lacks; and with `SolverFailed` if the
  /// factory gives no adapter.
  [[nodiscard]] Result<SolverChoice> choose(std::string_view name,
                                            const SolverNeeds& needs = {}) const;

 private:
  std::vector<RegisteredSolver> solvers_;
};

}  // namespace keel
