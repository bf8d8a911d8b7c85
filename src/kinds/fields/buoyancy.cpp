// Water is stiff to a light body: it lifts one of the default density at 1000 g. So the force is
// the one that holds at the end of the step, found by a backward Euler step of the body alone.
//
// That force is wrong by `resistance` times whatever else changes the body's velocity, such as a
// load. A retake puts that right, with the rows of `waterRowsOf`.
#include "kinds/fields/buoyancy.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/activity.hpp"
#include "core/locks.hpp"
#include "kinds/fields/index.hpp"
#include "kinds/fields/soaking.hpp"
#include "shapes/mass_distribution.hpp"

namespace keel::detail {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;
using Six = Eigen::Matrix<double, 6, 1>;  // a linear part, and then an angular one
using SixBySix = Eigen::Matrix<double, 6, 6>;

// Drag that is linear in speed has these shares of the rate √(g / size), so that a floating body of
// any size and density comes to rest in about as many swings.
constexpr double kWaveDamping = 0.8;
constexpr double kSlowDrag = 0.25;

// A drift of under this many metres a second dies at this rate, so that a large body sleeps too.
constexpr double kDrift = 0.05;
constexpr double kDriftDecay = 1.5;

// Drag that grows with the square of speed. The first is the usual coefficient.
constexpr double kFormDrag = 1;
constexpr double kSpinDrag = 0.3;

Six joined(Vec3 linear, Vec3 angular) {
  return (Six() << widen(linear), widen(angular)).finished();
}

// Returns the matrix that takes `v` to `cross(arm, v)`.
Matrix3d crossing(const Vector3d& arm) {
  return (Matrix3d() << 0, -arm.z(), arm.y(), arm.z(), 0, -arm.x(), -arm.y(), arm.x(), 0)
      .finished();
}

Pose advanced(const Pose& pose, Vec3 pivot, Vec3 shift, Vec3 turn) {
  const Quat rotation = turn == Vec3{}
                            ? pose.rotation
                            : normalized(Quat::fromAxisAngle(turn, length(turn)) * pose.rotation);
  return {pose.position + shift + (pose.rotation * pivot - rotation * pivot), rotation};
}

// One body in one step. The water's force is `push - resistance * velocity`, at the step's end.
class Floater {
 public:
  Floater(const World& world, const BodyRecord& body, const Motion& motion)
      : id_(body.id),
        dt_(world.state.lastDt),
        mass_(body.mass->mass),
        gravity_(widen(world.state.gravity * body.settings->gravityScale)),
        free_(joined(freeLinear({1, 1, 1}, *body.settings, world.dimension),
                     freeAngular({1, 1, 1}, *body.settings, world.dimension))),
        start_(joined(motion.linear, motion.angular)) {
    const Matrix3d axes = matrixOf(motion.frame().rotation * body.mass->axes);
    inertia_.topLeftCorner<3, 3>().diagonal().setConstant(mass_);
    inertia_.bottomRightCorner<3, 3>() =
        axes * widen(body.mass->moments).asDiagonal() * axes.transpose();
    momentum_ = inertia_ * start_;
    momentum_.head<3>() += gravity_ * (mass_ * dt_);
    if (const Command* command = world.state.commands.find(id_))
      momentum_ += joined(command->impulse, command->angularImpulse) +
                   joined(command->force, command->torque) * dt_;
  }

  BodyId id() const { return id_; }
  Vec3 startingVelocity() const { return narrowed(start_.head<3>()); }

  /// Returns the velocity that it would end the step with if it were dry and alone.
  Six freeFlight() const { return solve(inertia_, momentum_); }

  /// `reached` is the velocity that takes the body, in this step, to where `soaking` was measured.
  void add(const World& world, const WaterField& water, const Soaking& soaking,
           const Six& reached) {
    const double density =
        water.density ? double{*water.density} * world.si.density : kWaterDensity;
    const double displaced = density * soaking.solid.size;
    const Vector3d arm = soaking.solid.center();
    const Six flow = joined(flatLinear(water.current, world.dimension) * world.si.length, {});
    Six lift;
    lift << -gravity_ * displaced, crossing(arm) * -gravity_ * displaced;

    const double g = gravity_.norm();
    const SixBySix section = sectionOf(soaking) * density;
    SixBySix stiffness = section * g;
    stiffness.diagonal().tail<3>().array() += displaced * g * arm.norm();

    SixBySix drag = dragOf(water, soaking, displaced, flow, lift);
    if (soaking.waterline.size > 0) {
      const double draught = soaking.solid.size / soaking.waterline.size;
      drag += section * (kWaveDamping * water.linearDrag * std::sqrt(g * draught));
    }
    push_ += lift + drag * flow + stiffness * reached * dt_;
    resistance_ += drag + stiffness * dt_;
  }

  Six force() {
    foreseen_ = solve(inertia_ + resistance_ * dt_, momentum_ + push_ * dt_);
    if (hasAllButSettled()) foreseen_.tail<3>().setZero();
    return (inertia_ * foreseen_ - momentum_).cwiseProduct(free_) / dt_;
  }

  /// Returns about how much of a push the water takes within the step, for each part that the body
  /// does.
  double grip() const { return resistance_.diagonal().head<3>().maxCoeff() * dt_ / mass_; }

  WaterRows rows() const {
    const Eigen::LDLT<SixBySix> factors(masked(resistance_));
    const SixBySix ways = factors.transpositionsP().transpose() * SixBySix(factors.matrixL());
    WaterRows all;
    for (int index = 0; index < 6; ++index) {
      const Six way = ways.col(index);
      all[static_cast<std::size_t>(index)] = {narrowed(way.head<3>()), narrowed(way.tail<3>()),
                                              way.dot(foreseen_), factors.vectorD()[index]};
    }
    return all;
  }

 private:
  SixBySix masked(const SixBySix& matrix) const {
    return free_.asDiagonal() * matrix * free_.asDiagonal();
  }

  // A solver may drop a turn of under a microradian. The last of a tilt would then never go, and
  // would keep up a spin that stops a large body from sleeping.
  bool hasAllButSettled() const {
    constexpr double kLeastTurn = 1.5e-6;
    if (start_.tail<3>().norm() * dt_ > kLeastTurn) return false;
    const Six steady = solve(resistance_, push_ + (momentum_ - inertia_ * start_) / dt_);
    return std::max(steady.tail<3>().norm(), foreseen_.tail<3>().norm()) * dt_ < kLeastTurn;
  }

  // Locked axes stay at rest.
  Six solve(const SixBySix& matrix, const Six& impulse) const {
    return Eigen::LDLT<SixBySix>(masked(matrix)).solve(impulse.cwiseProduct(free_));
  }

  // Returns how fast the body displaces water, and moves its centre, as it rises or tilts.
  static SixBySix sectionOf(const Soaking& soaking) {
    const Moments& section = soaking.waterline;
    const Vector3d& normal = soaking.normal;
    const Matrix3d lever = -crossing(normal);
    const Matrix3d mixed = normal * (lever * section.first).transpose();
    return (SixBySix() << normal * normal.transpose() * section.size, mixed, mixed.transpose(),
            lever * section.second * lever.transpose())
        .finished();
  }

  // The wet part is taken as a box with the same spread, so a long hull glides along its length.
  SixBySix dragOf(const WaterField& water, const Soaking& soaking, double displaced,
                  const Six& flow, const Six& lift) const {
    constexpr double kLeastSide = 1e-6;
    const Vector3d arm = soaking.solid.center();
    const Matrix3d spread = soaking.solid.second / soaking.solid.size - arm * arm.transpose();
    const Eigen::SelfAdjointEigenSolver<Matrix3d> principal(spread);
    const Matrix3d& axes = principal.eigenvectors();
    const Vector3d sides =
        (12 * principal.eigenvalues()).cwiseMax(kLeastSide * kLeastSide).cwiseSqrt();
    const double spin = start_.tail<3>().norm();
    const double drift = ((start_ - flow).head<3>().norm() + spin * sides.maxCoeff() / 2) / kDrift;
    const double slow = std::max(kSlowDrag * std::sqrt(gravity_.norm() / sides.maxCoeff()),
                                 kDriftDecay / (1 + drift * drift));

    // The speed along each axis is the one that this drag alone would leave at the step's end.
    const Six impulse = momentum_ - inertia_ * flow + lift * dt_;
    const Vector3d along = (axes.transpose() * impulse.cwiseProduct(free_).head<3>()).cwiseAbs();
    Vector3d rates;
    for (int axis = 0; axis < 3; ++axis) {
      const double form = water.linearDrag * kFormDrag * displaced / (2 * sides[axis]);
      const double speed =
          2 * along[axis] / (mass_ + std::sqrt(mass_ * mass_ + 4 * form * dt_ * along[axis]));
      rates[axis] = water.linearDrag * displaced * slow + form * speed;
    }
    Eigen::Matrix<double, 3, 6> atCenter;
    atCenter << Matrix3d::Identity(), -crossing(arm);
    const Matrix3d linear = axes * rates.asDiagonal() * axes.transpose();
    SixBySix drag = atCenter.transpose() * linear * atCenter;
    drag.bottomRightCorner<3, 3>() +=
        (Matrix3d::Identity() * spread.trace() - spread) *
        (water.angularDrag * displaced * (2 * slow + kSpinDrag * spin));
    return drag;
  }

  BodyId id_;
  double dt_, mass_;
  Vector3d gravity_;
  Six free_;  // 1 for each axis that it may move on
  Six start_;
  SixBySix inertia_{SixBySix::Zero()}, resistance_{SixBySix::Zero()};
  Six momentum_;  // with this step's gravity and commands
  Six push_{Six::Zero()}, foreseen_{Six::Zero()};
};

struct BuoyancyBuffers {
  Vector<Floater> floaters;  // in ascending id
  Vector<WaterBox> boxes;
};

const Floater* findFloater(const World& world, BodyId body) {
  const Vector<Floater>& floaters = world.scratch.otherKinds.get<BuoyancyBuffers>().floaters;
  const auto found = std::ranges::lower_bound(floaters, body, {}, &Floater::id);
  return found != floaters.end() && found->id() == body ? &*found : nullptr;
}

// Bounds how far free flight takes the body's origin in this step. The index finds waters a little
// beyond what it is asked for, by its history, so a bound that fell short would break rollback.
float mostTravelOf(const State& state, const BodyRecord& body, const ActiveBody& entry) {
  constexpr float kRounding = 1.001F;
  const float dt = state.lastDt;
  Vec3 velocity = entry.motion.linear + state.gravity * (body.settings->gravityScale * dt);
  if (const Command* command = state.commands.find(body.id))
    velocity += (command->impulse + command->force * dt) / body.mass->mass;
  return kRounding *
         (std::min(length(velocity), 2 * limits::kMaxSpeed) * dt + 2 * length(body.mass->center));
}

// A body that is dry may reach the water within the step, so it is also measured where it would
// end.
std::optional<Floater> floaterOf(World& world, const ActiveBody& entry) {
  const State& state = world.state;
  const Pose pose = entry.motion.frame();
  const float dt = state.lastDt;
  const BodyRecord& body = state.bodies[entry.id];
  const auto& waters = fieldIndexOf(world).watersIn(
      grown({pose.position, pose.position}, entry.reach + mostTravelOf(state, body, entry)));
  if (waters.empty()) return std::nullopt;

  Floater floater(world, body, entry.motion);

  // Where waters overlap, the newest one acts.
  Vector<WaterBox>& newer = world.scratch.otherKinds.edit<BuoyancyBuffers>().boxes;
  const auto addWaters = [&](const Pose& at, const Six& reached) {
    newer.clear();
    for (std::size_t left = waters.size(); left > 0; --left) {
      const FieldDesc& field = *Fields::table(state)[waters[left - 1]].desc;
      const std::optional<Soaking> soaking = soakingOf(world, field, body, at, newer);
      if (!soaking) continue;
      floater.add(world, *field.law.as<WaterField>(), *soaking, reached);
      newer.push_back(soaking->box);
    }
    return !newer.empty();
  };
  if (addWaters(pose, Six::Zero())) return floater;
  const Six flight = floater.freeFlight().cwiseMax(-limits::kMaxSpeed).cwiseMin(limits::kMaxSpeed);
  const Pose end = advanced(pose, body.mass->center, narrowed(flight.head<3>() * dt),
                            narrowed(flight.tail<3>() * dt));
  return addWaters(end, flight) ? std::optional(floater) : std::nullopt;
}

}  // namespace

void addBuoyancy(World& world) {
  State& state = world.state;
  Vector<Floater>& floaters = world.scratch.otherKinds.edit<BuoyancyBuffers>().floaters;
  for (const ActiveBody& entry : state.active) {
    if (!entry.id || !entry.awake || entry.type != BodyType::Dynamic) continue;
    std::optional<Floater> floater = floaterOf(world, entry);
    if (!floater) continue;
    const Six force = floater->force().cwiseMax(-limits::kMaxEffort).cwiseMin(limits::kMaxEffort);
    if (!force.allFinite()) continue;
    Command& command = commandFor(state, entry.id);
    command.force += narrowed(force.head<3>());
    command.torque += narrowed(force.tail<3>());
    floaters.push_back(*floater);
  }
  if (!std::ranges::is_sorted(floaters, {}, &Floater::id))
    std::ranges::sort(floaters, {}, &Floater::id);
}

bool anyBuoyancy(const World& world) {
  return !world.scratch.otherKinds.get<BuoyancyBuffers>().floaters.empty();
}

void forgetBuoyancy(World& world) {
  if (anyBuoyancy(world)) world.scratch.otherKinds.edit<BuoyancyBuffers>().floaters.clear();
}

double gripOfWater(const World& world, BodyId body) {
  const Floater* floater = findFloater(world, body);
  return floater != nullptr ? floater->grip() : 0;
}

std::optional<WaterRows> waterRowsOf(const World& world, BodyId body) {
  const Floater* floater = findFloater(world, body);
  return floater != nullptr ? std::optional(floater->rows()) : std::nullopt;
}

std::optional<Vec3> velocityBeforeWater(const World& world, BodyId body) {
  const Floater* floater = findFloater(world, body);
  return floater != nullptr ? std::optional(floater->startingVelocity()) : std::nullopt;
}

}  // namespace keel::detail
