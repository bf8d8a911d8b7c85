// Choosing among solvers, which here are one real adapter under several names.
#include "keel/solver_registry.hpp"

#include <utility>

#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Renamed final : public ForwardingAdapter {
 public:
  Renamed(std::unique_ptr<SolverAdapter> inner, std::shared_ptr<Tap> tap, std::string_view name)
      : ForwardingAdapter(std::move(inner), std::move(tap)), name_(name) {}

  std::string_view name() const override { return name_; }

 private:
  std::string_view name_;
};

class SolverRegistryTest : public WorldTest {
 protected:
  SolverRegistryTest() {
    registry.add(solver("flat", {.dimensions = {Dimension::Two}, .determinism = kTier}));
    registry.add(solver("loose", {.dimensions = {Dimension::Three}}));
    Capabilities full{.dimensions = {Dimension::Two, Dimension::Three},
                      .features = {Feature::Threads},
                      .determinism = Determinism::SamePlatform};
    registry.add(solver("full", full));
    registry.add(solver("spare", full));
  }

  static AdapterFactory solver(std::string_view name, const Capabilities& declared = {}) {
    const auto tap = std::make_shared<Tap>();
    tap->editCapabilities = [declared](Capabilities& can) { can = declared; };
    return [tap, name] { return std::make_unique<Renamed>(GetParam().make(), tap, name); };
  }

  std::string chosen(std::string_view name, const SolverNeeds& needs = {}) const {
    const Result<SolverChoice> choice = registry.choose(name, needs);
    return choice ? std::string(choice->adapter->name()) : choice.error().message;
  }

  static constexpr Determinism kTier = Determinism::SameRuntime;
  SolverRegistry registry;
};

KEEL_SUITE_ON(ChoosingASolver, SolverRegistryTest);

TEST_P(ChoosingASolver, AutoTakesTheFirstThatMeetsTheNeeds) {
  EXPECT_EQ(chosen(kAutoSolver), "flat");
  EXPECT_EQ(chosen("auto", {.dimension = Dimension::Three}), "full");
  EXPECT_EQ(chosen("auto", {Dimension::Three, Determinism::Off}), "loose");
  EXPECT_EQ(chosen("auto", {.features = {Feature::Threads}}), "full");
}

TEST_P(ChoosingASolver, SaysWhyItPassedOverEachOfTheOthers) {
  const SolverNeeds needs{.dimension = Dimension::Three, .features = {Feature::Threads}};
  EXPECT_THAT(
      registry.choose("auto", needs)->passedOver,
      ElementsAre(PassedOver{"flat", "lacks 3D"},
                  PassedOver{"loose", "lacks Determinism::SameRuntime and Feature::Threads"},
                  PassedOver{"spare", "would do, but comes after full"}));
  EXPECT_EQ(registry.choose("spare")->passedOver.at(2),
            (PassedOver{"full", "was not the one named"}));
}

TEST_P(ChoosingASolver, ANamedSolverIsNeverReplaced) {
  EXPECT_EQ(chosen("spare"), "spare");
  EXPECT_EQ(registry.choose("flat", {Dimension::Three}).error(),
            (Error{ErrorCode::Unsupported, "the solver flat lacks 3D"}));
  EXPECT_EQ(registry.choose("{}").error(),
            (Error{ErrorCode::InvalidArgument, R"(the solver's name is "{}"; it must be "auto", )"
                                               R"("flat", "loose", "full" or "spare")"}));
}

TEST_P(ChoosingASolver, WhenNoneWillDoItSaysWhatEachLacks) {
  EXPECT_EQ(registry.choose("auto", {Dimension::Two, Determinism::CrossPlatform}).error(),
            (Error{ErrorCode::Unsupported,
                   "no solver has what is needed: flat lacks Determinism::CrossPlatform; loose "
                   "lacks 2D; full lacks Determinism::CrossPlatform; spare lacks "
                   "Determinism::CrossPlatform"}));
  EXPECT_THAT(SolverRegistry().choose("auto").error().message, HasSubstr("none is registered"));
}

TEST_P(ChoosingASolver, EveryKindOfNeedCounts) {
  const SolverNeeds needs{.shapes = {ShapeType::Chain},
                          .dynamicShapes = {ShapeType::Cone},
                          .ccdModes = {CcdMode::Disabled, CcdMode::Swept},
                          .queries = {QueryType::Point},
                          .features = {Feature::Sleep},
                          .tuning = {Tuning::RollingFriction},
                          .joints = {JointType::Rope}};
  EXPECT_THAT(
      unmetNeeds({.ccdModes = {}}, needs),
      ElementsAre("Determinism::SameRuntime", "Chain", "a dynamic Cone", "CcdMode::Swept",
                  "QueryType::Point", "Feature::Sleep", "Tuning::RollingFriction", "RopeJoint"));
}

TEST_P(ChoosingASolver, ABadFactoryOrNameIsRefused) {
  for (const AdapterFactory& make : {AdapterFactory{}, AdapterFactory{[] { return nullptr; }},
                                     solver(""), solver("auto"), solver("flat")}) {
    EXPECT_THAT(registry.add(make).error().message, HasSubstr("SolverRegistry::add"));
  }
  EXPECT_EQ(registry.solvers().size(), 4U);

  int calls = 0;
  registry.add([&calls] { return ++calls == 1 ? solver("once")() : nullptr; });
  EXPECT_EQ(registry.choose("once", {{}, Determinism::Off}).error().code, ErrorCode::SolverFailed);
}

TEST_P(ChoosingASolver, ACopyIsItsOwnAndEachChoiceMakesAWorld) {
  SolverRegistry copy = registry;
  ASSERT_TRUE(copy.add(GetParam().make));
  EXPECT_EQ(registry.solvers().size(), 4U);
  EXPECT_EQ(copy.solvers().back().capabilities, capabilities());
  for (int time = 0; time < 2; ++time) {
    EXPECT_TRUE(PhysicsWorld::create(copy.choose(world->adapter().name()).value().adapter,
                                     {.dimension = GetParam().dimension}));
  }
}

TEST_P(ChoosingASolver, ANameNeedNotSayItsVersion) {
  registry.add(solver("old3", {.determinism = kTier}));
  EXPECT_EQ(chosen("old"), "old3");
  registry.add(solver("old", {.determinism = kTier}));
  EXPECT_EQ(chosen("old"), "old");
  EXPECT_FALSE(registry.choose("old4", {}));
}

}  // namespace
}  // namespace keel::conformance
