#include "physics/laws.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace keel::physics {
namespace {

constexpr double kDrivenSeconds = 2;
constexpr double kFreeSeconds = 8;  // Then whatever rolls or swings on is taken away.
constexpr double kRestSeconds = 3;
constexpr double kMostSeconds = 90;

// Two fast dynamic bodies are found to touch up to a step late, and are then parted with no
// impulse, which lifts one. So each body is allowed this much height, and half a step's travel.
constexpr double kHeightAllowance = 0.05;
constexpr float kJointGap = 0.03F;

// Returns about how far the body reaches from its centre.
float armOf(const RigidBody& body) { return std::sqrt(3 * body.inertia().m[2][2] / body.mass()); }

class Referee {
 public:
  Referee(PhysicsWorld& world, const OrdinaryScene& scene, const std::function<void()>& watch)
      : world_(world), scene_(scene), watch_(watch), gravity_(*world.options().gravity) {}

  std::optional<std::string> play() {
    runFor(kDrivenSeconds, true);
    runFor(kFreeSeconds, false);
    for (int stillRounds = 0; !fault_ && world_.statistics().awakeBodies > 0;) {
      if (stillRounds == 2 || world_.time() > kMostSeconds) return firstAwake();
      noteStart();
      runFor(kRestSeconds, false);
      stillRounds = removeMovers() ? 0 : stillRounds + 1;
    }
    return fault_;
  }

 private:
  struct Track {
    Pose start;
    bool hasMoved{};
  };

  void report(const std::string& law, BodyId body, double amount) {
    if (fault_) return;
    fault_ = law + ": " + std::string(world_.body(body).name()) + " #" +
             std::to_string(serialOf(body)) + ", " + std::to_string(amount) + ", at step " +
             std::to_string(world_.stepCount());
  }

  template <class F>
  void forEachProp(const F& visit) const {
    for (const BodyId id : scene_.props) {
      if (const RigidBody body = world_.body(id); body.valid()) visit(body);
    }
  }

  std::optional<std::string> firstAwake() {
    forEachProp([this](const RigidBody& body) {
      if (!body.sleeping()) report("awake", body, length(body.linearVelocity()));
    });
    return fault_;
  }

  void runFor(double seconds, bool isDriven) {
    for (const BodyId id : world_.vehicles())
      world_.vehicle(id).setInput(isDriven ? scene_.driving : VehicleInput{.brake = 1});
    for (const double end = world_.time() + seconds; !fault_ && world_.time() < end;) {
      const std::vector<BodyId> walkers = world_.characters();
      for (std::size_t at = 0; at < walkers.size(); ++at) {
        const Character walker = world_.character(walkers[at]);
        const Vec3 fall = Vec3{0, walker.velocity().y} + gravity_ * scene_.dt;
        walker.moveAndSlide(isDriven ? scene_.walks[at] + fall : fall, scene_.dt).value();
      }
      if (const Result<> stepped = world_.step(scene_.dt); !stepped)
        fault_ = stepped.error().message;
      if (watch_) watch_();
      checkGround();
      checkJoints();
      if (!isDriven || (walkers.empty() && world_.vehicles().empty())) checkEnergy();
      for (auto& entry : tracks_) noteMotion(world_.body(entry.first), entry.second);
    }
  }

  void checkGround() {
    for (const MovedBody& moved : world_.movedBodies()) {
      const RigidBody body = world_.body(moved.body);
      const Vec3 center =
          body.pose() * world_.collider(body.colliders().front()).desc().offset.position;
      const std::optional<float> height = groundHeight(world_, scene_.ground, center);
      if (!height) report("outside", body, center.y);
      if (height && center.y < *height - 0.01F) report("underground", body, *height - center.y);
    }
  }

  void checkJoints() {
    for (const JointId id : world_.joints()) {
      const JointDesc joint = world_.joint(id).desc();
      const Pose other = joint.bodyB ? world_.body(joint.bodyB).pose() : Pose{};
      const float gap = length(world_.body(joint.bodyA).pose() * joint.frames->onA.position -
                               other * joint.frames->onB.position);
      if (gap > kJointGap) report("apart", joint.bodyA, gap);
    }
  }

  double energyOf(const RigidBody& body) const {
    const Vec3 spin = inverse(body.rotation()) * body.angularVelocity();
    const std::array parts{spin.x, spin.y, spin.z};
    const Mat3 inertia = body.inertia();
    double twice = double{body.mass()} * lengthSquared(body.linearVelocity());
    for (std::size_t at = 0; at < 9; ++at)
      twice += double{inertia.m[at / 3][at % 3]} * parts[at / 3] * parts[at % 3];
    return twice / 2 - double{body.mass()} * dot(gravity_, body.centerOfMass());
  }

  // A car's springs and spinning wheels hold energy too, which is allowed for as height.
  void checkEnergy() {
    double energy = 0;
    double allowance = 0;
    std::pair<double, BodyId> gainer;
    forEachProp([&](const RigidBody& body) {
      const double own = energyOf(body);
      double& least = leastEnergies_.try_emplace(body, own).first->second;
      least = std::min(least, own);
      gainer = std::max(gainer, {own - least, body});
      energy += own;
      fastest_ = std::max(
          fastest_, length(body.linearVelocity()) + armOf(body) * length(body.angularVelocity()));
      allowance +=
          body.mass() * length(gravity_) *
          (kHeightAllowance + fastest_ * scene_.dt / 2 + (world_.vehicle(body).valid() ? 0.5 : 0));
    });
    for (const BodyId id : world_.characters()) {
      const Character walker = world_.character(id);
      const Vec3 velocity = walker.knockback() + Vec3{0, walker.velocity().y};
      energy += 80 * (lengthSquared(velocity) / 2.0 - dot(gravity_, walker.position()));
      allowance += 80 * length(gravity_) * 0.35;  // A step lifts it for nothing.
    }
    leastEnergy_ = std::min(leastEnergy_.value_or(energy), energy);
    if (energy > *leastEnergy_ + allowance)
      report("energy", gainer.second, (energy - *leastEnergy_) / allowance);
  }

  void noteStart() {
    tracks_.clear();
    forEachProp([this](const RigidBody& body) { tracks_[body] = {body.pose()}; });
  }

  // Nothing damps a body that rolls or hangs, however slowly. Any other that stays within 2 cm is
  // only trembling or creeping.
  void noteMotion(const RigidBody& body, Track& track) const {
    const bool hasCorners = std::ranges::all_of(body.colliders(), [this](ColliderId id) {
      const ShapeType shape = world_.collider(id).desc().shape.type();
      return shape == ShapeType::Rectangle || shape == ShapeType::Polygon ||
             shape == ShapeType::Box || shape == ShapeType::ConvexHull;
    });
    const float least = hasCorners ? 0.02F : 0.0005F;
    const float turn = length(rotationBetween(track.start.rotation, body.rotation()));
    track.hasMoved = track.hasMoved || length(body.position() - track.start.position) > least ||
                     turn * std::max(armOf(body), 0.5F) > least;
  }

  bool removeMovers() {
    const std::size_t before = world_.bodyCount();
    for (const auto& entry : std::exchange(tracks_, {})) {
      if (entry.second.hasMoved && !fault_ && !world_.body(entry.first).sleeping())
        world_.removeBody(entry.first);
      if (entry.second.hasMoved) leastEnergy_.reset();
    }
    return world_.bodyCount() < before || !leastEnergy_;
  }

  PhysicsWorld& world_;
  const OrdinaryScene& scene_;
  const std::function<void()>& watch_;
  Vec3 gravity_;
  float fastest_{};
  std::optional<double> leastEnergy_;
  std::map<BodyId, double> leastEnergies_;
  std::map<BodyId, Track> tracks_;
  std::optional<std::string> fault_;
};

}  // namespace

std::optional<std::string> findBrokenLaw(PhysicsWorld& world, const OrdinaryScene& scene,
                                         const std::function<void()>& watch) {
  return Referee(world, scene, watch).play();
}

}  // namespace keel::physics
