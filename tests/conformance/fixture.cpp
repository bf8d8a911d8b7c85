#include "conformance/fixture.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "conformance/specimens.hpp"

namespace keel {

void PrintTo(const Vec3& v, std::ostream* out) {
  *out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

void PrintTo(const Quat& q, std::ostream* out) {
  *out << '(' << q.x << ", " << q.y << ", " << q.z << ", " << q.w << ')';
}

void PrintTo(const Pose& pose, std::ostream* out) {
  PrintTo(pose.position, out);
  PrintTo(pose.rotation, out);
}

}  // namespace keel

namespace keel::conformance {
namespace {

// Far longer than anything in these scenes takes to land or to fall asleep.
constexpr int kPatience = 900;

MATCHER_P2(IsWithin, tolerance, expected, "") { return length(arg - expected) <= tolerance; }

// Throwing ends the test, which GoogleTest then reports as failed.
template <class T>
T required(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(result).value();
}

std::string unless(bool present, std::string_view what) {
  return present ? "" : " " + std::string(what) + ";";
}

template <class Enum>
std::string unlessIn(EnumSet<Enum> set, Enum member, const std::string& type,
                     const std::vector<const char*>& names) {
  return unless(set.contains(member), type + "::" + names.at(static_cast<std::size_t>(member)));
}

}  // namespace

testing::Matcher<Vec3> isNear(Vec3 expected, float tolerance) {
  return IsWithin(tolerance, expected);
}

void WorldTest::TearDown() {
  world.reset();
  for (const Report& report : diagnostics) ADD_FAILURE() << "Unexpected: " << report.message;
}

Result<PhysicsWorld> WorldTest::tryCreate(WorldOptions options) {
  std::unique_ptr<SolverAdapter> adapter = makeAdapter();
  if (!options.dimension) options.dimension = GetParam().dimension;
  if (options.determinism == Determinism::SameRuntime) {
    options.determinism = std::min(options.determinism, adapter->capabilities().determinism);
  }
  options.onDiagnostic = [this, own = options.onDiagnostic](const Diagnostic& d) {
    diagnostics.push_back({d.severity, d.code, std::string(d.message), d.body});
    if (own) own(d);
  };
  return PhysicsWorld::create(std::move(adapter), options);
}

void WorldTest::open(const WorldOptions& options) {
  world.reset();
  world.emplace(required(tryCreate(options)));
  log = {};
}

Shape WorldTest::round(float radius) {
  return planar() ? Shape(Circle{radius}) : Shape(Sphere{radius});
}

Shape WorldTest::box(float halfWidth, float halfHeight) {
  return planar() ? Shape(Rectangle{{halfWidth, halfHeight}})
                  : Shape(Box{{halfWidth, halfHeight, halfWidth}});
}

Sketch WorldTest::fixed(const Shape& shape, Vec3 position) {
  return {{.position = position, .colliders = {{.shape = shape}}}};
}

Sketch WorldTest::dynamic(const Shape& shape, Vec3 position) {
  return fixed(shape, position).as(BodyType::Dynamic).with(&BodyDesc::mass, 1.0F);
}

Sketch WorldTest::ball(Vec3 position, float radius) { return dynamic(round(radius), position); }
Sketch WorldTest::crate(Vec3 position) { return dynamic(box(0.5F, 0.5F), position); }
Sketch WorldTest::ground(float halfWidth) { return fixed(box(halfWidth, 0.5F), {0, -0.5F}); }

Sketch WorldTest::wall(float x, float halfThickness) {
  const Vec3 half{halfThickness, 10, 10};
  return fixed(planar() ? Shape(Rectangle{half}) : Shape(Box{half}), {x + halfThickness, 0});
}

Sketch WorldTest::zone(Vec3 position, float radius) {
  return fixed(round(radius), position).with(&ColliderDesc::sensor, true);
}

RigidBody WorldTest::add(const BodyDesc& desc) { return required(world->addBody(desc)); }
Joint WorldTest::join(const JointDesc& desc) { return required(world->addJoint(desc)); }
ForceField WorldTest::addField(const FieldDesc& desc) { return required(world->addField(desc)); }

Collider WorldTest::colliderOf(RigidBody body, std::size_t index) {
  if (index >= body.colliders().size()) throw std::runtime_error("the body has no such collider");
  return world->collider(body.colliders()[index]);
}

void WorldTest::step(int count, float dt) {
  for (int done = 0; done < count; ++done) {
    if (const Result<> result = world->step(dt); !result) {
      throw std::runtime_error(result.error().message);
    }
    log.record(*world);
  }
}

void WorldTest::run(float seconds) { step(static_cast<int>(std::lround(seconds / kDt))); }

void WorldTest::runUntilAsleep(RigidBody body) {
  for (int done = 0; done < kPatience && !body.sleeping(); ++done) step();
  if (!body.sleeping()) throw std::runtime_error("the body never fell asleep");
}

void WorldTest::runUntilStart() {
  const std::size_t before = log.starts.size();
  for (int done = 0; done < kPatience && log.starts.size() == before; ++done) step();
  if (log.starts.size() == before) throw std::runtime_error("no collision started");
}

testing::AssertionResult WorldTest::claim(Severity severity, std::optional<ErrorCode> code,
                                          Words words) {
  const std::vector<Report> reports = std::exchange(diagnostics, {});
  testing::AssertionResult failure = testing::AssertionFailure();
  for (const Report& report : reports) failure << '[' << report.message << "] ";
  if (reports.size() != 1) return failure << reports.size() << " diagnostics instead of 1";

  const Report& report = reports.front();
  if (report.severity != severity) return failure << "has the wrong severity";
  if (code && report.code != *code) return failure << "has the code " << toString(report.code);
  for (const std::string_view word : words) {
    if (report.message.find(word) == std::string::npos) return failure << "does not say " << word;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult WorldTest::reported(ErrorCode code, Words words) {
  return claim(Severity::Error, code, words);
}

testing::AssertionResult WorldTest::warned(Words words) {
  return claim(Severity::Warning, std::nullopt, words);
}

testing::AssertionResult WorldTest::reportedAs(const Error& error, ErrorCode code, Words words) {
  for (const Report& report : diagnostics) {
    EXPECT_EQ(report.message, error.message) << "the sink must get what the caller gets";
    EXPECT_EQ(toString(report.code), toString(error.code));
  }
  return reported(code, words);
}

std::string WorldTest::lack(Need need) const {
  switch (need) {
    case Need::Crates:
      return unless(capabilities().dynamicShapes.contains(box(1, 1).type()), "dynamic boxes");
    case Need::Sensors: return lack(QueryType::Overlap);
    case Need::LiveProperties:
      return unless(world->supportsLiveProperties(), "SolverBodyTuningAccess");
    case Need::Determinism:
      return unless(capabilities().determinism != Determinism::Off, "Determinism::SameRuntime");
  }
  return {};
}

std::string WorldTest::lack(Feature feature) const {
  return unlessIn(capabilities().features, feature, "Feature",
                  {"Sleep", "AxisLocks", "ContactEditing", "SurfaceVelocity", "Threads",
                   "JointReactions", "ExactRestore", "ConcavePolygons", "PieceMaterials"});
}

std::string WorldTest::lack(Tuning tuning) const {
  return unlessIn(
      capabilities().tuning, tuning, "Tuning",
      {"SleepLinearThreshold", "SleepAngularThreshold", "SleepSeconds", "BounceThreshold",
       "SolverIterations", "RollingFriction", "SpinningFriction", "CcdPredictionDistance"});
}

std::string WorldTest::lack(CcdMode mode) const {
  return unlessIn(capabilities().ccdModes, mode, "CcdMode",
                  {"Automatic", "Speculative", "Swept", "Disabled"});
}

std::string WorldTest::lack(QueryType query) const {
  return unlessIn(capabilities().queries, query, "QueryType",
                  {"Raycast", "ShapeCast", "Overlap", "Point"});
}

std::string WorldTest::lack(JointType joint) const {
  if ((joint == JointType::Spherical || joint == JointType::General) && planar())
    return lack(Dimension::Three);
  return unless(capabilities().joints.contains(joint), toString(joint));
}

std::string WorldTest::lack(ShapeType shape) const {
  if (!fits(shape, planar())) return lack(planar() ? Dimension::Three : Dimension::Two);
  return unless(capabilities().shapes.contains(shape), toString(shape));
}

std::string WorldTest::lack(Dimension dimension) {
  return unless(GetParam().dimension == dimension,
                dimension == Dimension::Two ? "a 2D world" : "a 3D world");
}

}  // namespace keel::conformance
