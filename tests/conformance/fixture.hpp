// The fixture of every test that needs a world. It runs once for each adapter and dimension.
//
// Scenes lie in the XY plane, so that one serves both dimensions. A test fails on any diagnostic
// that it did not claim, so writes need no check of their results, and on unbalanced events.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <initializer_list>
#include <limits>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/adapters.hpp"
#include "conformance/event_log.hpp"
#include "conformance/random_input.hpp"
#include "conformance/sketch.hpp"
#include "keel/keel.hpp"

namespace keel {

void PrintTo(const Vec3& v, std::ostream* out);
void PrintTo(const Quat& q, std::ostream* out);
void PrintTo(const Pose& pose, std::ostream* out);

template <class Tag>
void PrintTo(const Id<Tag>& id, std::ostream* out) {
  *out << '#' << serialOf(id);
}

template <class Tag>
void PrintTo(const IdOrHandle<Tag>& id, std::ostream* out) {
  PrintTo(static_cast<const Id<Tag>&>(id), out);
}

}  // namespace keel

namespace keel::conformance {

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

/// On a value of about 1 to 10 that is exact but for some hundreds of roundings to float.
inline constexpr float kRounding = 1e-3F;

inline const WorldOptions kWeightless{.gravity = kNoGravity};

/// Matches a vector within `tolerance` of `expected`, by distance.
testing::Matcher<Vec3> isNear(Vec3 expected, float tolerance = kRounding);

/// The angle between two rotations.
inline float angleBetween(Quat a, Quat b) { return length(rotationBetween(a, b)); }

/// What a test may need beyond the members of `Capabilities`' sets.
enum class Need {
  Crates,          ///< Boxes on dynamic bodies, and as sensors and query shapes.
  Sensors,         ///< The overlap query, from which the core makes triggers.
  LiveProperties,  ///< `SolverBodyTuningAccess`.
  Determinism,     ///< At least `Determinism::SameRuntime`.
};

class WorldTest : public testing::TestWithParam<Solver> {
 protected:
  using Words = std::initializer_list<std::string_view>;

  void SetUp() override { open(); }
  void TearDown() override;

  virtual std::unique_ptr<SolverAdapter> makeAdapter() { return GetParam().make(); }

  /// Creates a world in this test's dimension, whose diagnostics come here.
  Result<PhysicsWorld> tryCreate(WorldOptions options);

  /// Replaces `world` with an empty one, and starts a new `log`.
  void open(const WorldOptions& options = {});

  static bool planar() { return GetParam().dimension == Dimension::Two; }
  const Capabilities& capabilities() const { return world->capabilities(); }

  /// On where a body `size` across rests. It may sink by 1% of that. In 2D there is also the skin
  /// of 1 cm that Box2D keeps on a polygon, whatever its size.
  static float slop(float size = 1) { return size / 100 + (planar() ? 0.01F : 0); }

  // Shapes and bodies. A box is as deep along Z as it is wide.

  static Shape round(float radius);
  static Shape box(float halfWidth, float halfHeight);
  static Sketch dynamic(const Shape& shape, Vec3 position = {});  ///< Of 1 kg.
  static Sketch fixed(const Shape& shape, Vec3 position = {});
  static Sketch ball(Vec3 position = {}, float radius = 0.5F);
  static Sketch crate(Vec3 position = {});               ///< 1 m across.
  static Sketch ground(float halfWidth = 50);            ///< 1 m thick, with its top at y = 0.
  static Sketch wall(float x, float halfThickness = 1);  ///< With its near face at `x`.
  static Sketch zone(Vec3 position, float radius);       ///< A round, static sensor.

  /// These end the test if the world refuses.
  RigidBody add(const BodyDesc& desc);
  Joint join(const JointDesc& desc);
  ForceField addField(const FieldDesc& desc);
  Collider colliderOf(RigidBody body, std::size_t index = 0);

  /// These record the events in `log`.
  void step(int count = 1, float dt = kDt);
  void run(float seconds);
  void runUntilAsleep(RigidBody body);
  void runUntilStart();

  // Each of these claims the diagnostics so far, and requires exactly one, containing `words`.

  testing::AssertionResult reported(ErrorCode code, Words words = {});
  testing::AssertionResult warned(Words words = {});

  template <class T>
  testing::AssertionResult refused(const Result<T>& result, ErrorCode code, Words words = {}) {
    if (result) return testing::AssertionFailure() << "the call was accepted";
    return reportedAs(result.error(), code, words);
  }

  template <class T>
  testing::AssertionResult invalid(const Result<T>& result, Words words = {}) {
    return refused(result, ErrorCode::InvalidArgument, words);
  }

  /// What the adapter lacks of `needs`, in words. Empty if nothing.
  template <class... Needs>
  std::string missing(Needs... needs) const {
    return (lack(needs) + ...);
  }

  struct Report {
    Severity severity{};
    ErrorCode code{};
    std::string message{};
    BodyId body{};
  };

  std::vector<Report> diagnostics;
  std::optional<PhysicsWorld> world;
  EventLog log;

 private:
  testing::AssertionResult claim(Severity severity, std::optional<ErrorCode> code, Words words);
  testing::AssertionResult reportedAs(const Error& error, ErrorCode code, Words words);

  std::string lack(Need need) const;
  std::string lack(Feature feature) const;
  std::string lack(Tuning tuning) const;
  std::string lack(CcdMode mode) const;
  std::string lack(QueryType query) const;
  std::string lack(JointType joint) const;
  std::string lack(ShapeType shape) const;
  static std::string lack(Dimension dimension);
};

}  // namespace keel::conformance

// NOLINTBEGIN(bugprone-macro-parentheses): a class name cannot be in parentheses.
/// Declares a suite of `TEST_P`s on `Fixture`, to run on every solver.
#define KEEL_SUITE_ON(Name, Fixture)                                                         \
  class Name : public Fixture {};                                                            \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Name);                                       \
  INSTANTIATE_TEST_SUITE_P(, Name, testing::ValuesIn(keel::conformance::solversUnderTest()), \
                           testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

#define KEEL_SUITE(Name) KEEL_SUITE_ON(Name, keel::conformance::WorldTest)

/// Skips the test, saying why, unless the adapter has each `Need`, `Feature`, `Tuning`, `CcdMode`,
/// `QueryType`, `JointType` and `ShapeType` listed, and the test runs in the `Dimension` listed.
#define KEEL_NEEDS(...)                                                   \
  if (const std::string lacking = missing(__VA_ARGS__); !lacking.empty()) \
  GTEST_SKIP() << "Needs:" << lacking
