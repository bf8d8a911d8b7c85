// Right of way. DetourCrowd clears a jam by letting agents overlap and pushing them apart, but
// characters are solid, and two files of them in a doorway would stand for ever.
//
// So velocities are fixed one at a time, in order of rank, and each must leave room for those that
// are fixed already. One that has to make room is fixed next, so that a whole queue backs off. This
// is priority inheritance, after Okumura and others, "Priority Inheritance with Backtracking for
// Iterative Multi-agent Path Finding".
#include <algorithm>
#include <tuple>
#include <vector>

#include "traffic.hpp"

namespace keel::nav::detail {
namespace {

// The gap that members try to keep, as a share of their radius.
constexpr float kPersonalSpace = 0.2F;

// A gap is closed, or opened, no faster than in this many seconds.
constexpr float kReactionTime = 0.1F;

// A member is in a deadlock after this many seconds, beyond those that walking its own width takes.
constexpr float kStallTime = 0.5F;

// Requires a velocity of at least `least` along `normal`.
struct Demand {
  float shortfall(Vec2 velocity) const { return std::max(0.0F, least - along(velocity, normal)); }

  Vec2 normal{};
  float least{};
};

class RightOfWay {
 public:
  void run(std::span<Pedestrian> pedestrians, const Baked& baked, float dt) {
    pedestrians_ = pedestrians;
    baked_ = &baked;
    dt_ = dt;
    states_.assign(pedestrians.size(), State::Free);
    for (std::size_t at = 0; at < pedestrians.size(); ++at) {
      if (!pedestrians[at].isSteered()) states_[at] = State::Fixed;
    }
    order_.clear();
    for (std::size_t at = 0; at < pedestrians.size(); ++at) {
      const Member& member = *pedestrians[at].member;
      order_.emplace_back(pedestrians[at].guidance.distance == 0 || member.settled,
                          member.demotions, at);
    }
    std::ranges::sort(order_);
    for (const auto& [idle, demotions, at] : order_) {
      if (states_[at] != State::Free) continue;
      watchForDeadlock(pedestrians[at]);
      fixFrom(at);
    }
    for (Pedestrian& self : pedestrians) {
      if (self.isSteered()) stopShort(self);
    }
  }

 private:
  enum class State : std::uint8_t { Free, Queued, Fixed };

  // The others may be wedged so that they cannot make room for a member that has right of way. Then
  // it drops in rank, and they get their turn.
  void watchForDeadlock(const Pedestrian& self) const {
    Member& member = *self.member;
    const float radius = baked_->walker.radius;
    member.stallTime += dt_;
    const bool moving = self.wanted == Vec2{} || length(member.feet - member.stallPlace) > radius;
    if (!moving && member.stallTime < kStallTime + 2 * radius / self.speed) return;
    if (!moving) ++member.demotions;
    member.stallPlace = member.feet;
    member.stallTime = 0;
  }

  void fixFrom(std::size_t first) {
    queue_.assign(1, first);
    for (std::size_t next = 0; next < queue_.size();) {
      const std::size_t index = queue_[next++];
      Pedestrian& self = pedestrians_[index];
      self.velocity = choose(self);
      states_[index] = State::Fixed;
      for (const std::uint16_t at : self.neighbours()) {
        const Pedestrian& other = pedestrians_[at];
        if (states_[at] != State::Free || demandOn(other, self).shortfall(other.velocity) == 0)
          continue;
        states_[at] = State::Queued;
        queue_.push_back(at);
      }
    }
  }

  Demand demandOn(const Pedestrian& self, const Pedestrian& other) const {
    const Vec2 apart = planOf(self.member->feet - other.member->feet);
    const float gap = norm(apart) - baked_->walker.radius * (2 + kPersonalSpace);
    const Vec2 normal = unit(apart);
    return {normal, along(other.velocity, normal) - gap / std::max(kReactionTime, dt_)};
  }

  // A character that walks into one that could not make room is sent sideways by its own slide,
  // perhaps over a ledge. So the slide is made here, where it can be kept on the mesh.
  void stopShort(Pedestrian& self) const {
    Vec2 velocity = self.velocity;
    for (const std::uint16_t at : self.neighbours()) {
      const Vec2 apart = planOf(self.member->feet - pedestrians_[at].member->feet);
      const Vec2 normal = unit(apart);
      const float gap = std::max(0.0F, norm(apart) - 2 * baked_->walker.radius);
      const Demand clear{normal,
                         std::min(0.0F, along(pedestrians_[at].velocity, normal)) - gap / dt_};
      velocity = velocity + normal * clear.shortfall(velocity);
    }
    if (velocity != self.velocity) self.velocity = onMesh(self, velocity);
  }

  // Returns the velocity that ends the tick on the mesh, as near as it can to where one would.
  Vec2 onMesh(const Pedestrian& self, Vec2 velocity) const {
    const Vec3 feet = self.member->feet;
    const Slide slid =
        slide(*baked_, placeOf(self.member->progress), feet + atHeight(velocity * dt_, 0));
    const Vec2 kept = planOf(slid.point - feet) * (1 / dt_);
    return norm(kept) > self.speed ? unit(kept) * self.speed : kept;
  }

  Vec2 choose(const Pedestrian& self) {
    demands_.clear();
    for (const std::uint16_t at : self.neighbours()) {
      if (states_[at] == State::Fixed) demands_.push_back(demandOn(self, pedestrians_[at]));
    }
    Vec2 velocity = self.velocity;
    for (int round = 0; round < 3; ++round) {
      for (const Demand& demand : demands_)
        velocity = velocity + demand.normal * demand.shortfall(velocity);
    }
    if (velocity == self.wanted) return velocity;
    if (norm(velocity) > self.speed) velocity = unit(velocity) * self.speed;
    velocity = onMesh(self, velocity);

    // If it is pinned, or has only been brought to a stand, it looks all round for a way out.
    const bool stalled = norm(velocity) < norm(self.velocity) / 4 && self.member->delay > 0;
    return shortfallOf(velocity) > self.speed / 8 || stalled ? bestWayOut(self, velocity)
                                                             : velocity;
  }

  float shortfallOf(Vec2 velocity) const {
    float sum = 0;
    for (const Demand& demand : demands_) sum += demand.shortfall(velocity);
    return sum;
  }

  Vec2 bestWayOut(const Pedestrian& self, Vec2 best) const {
    constexpr int kHeadings = 8;
    const auto penalty = [&](Vec2 velocity) {
      return 4 * shortfallOf(velocity) + norm(velocity - self.velocity);
    };
    const Vec2 ahead = self.velocity != Vec2{} ? unit(self.velocity) : demands_.front().normal;
    for (int at = 0; at < kHeadings; ++at) {
      const Vec2 heading = turnedLeft(ahead, -2 * kPi * static_cast<float>(at) / kHeadings);
      const Vec2 velocity = onMesh(self, heading * self.speed);
      if (penalty(velocity) < penalty(best)) best = velocity;
    }
    return best;
  }

  std::span<Pedestrian> pedestrians_;
  const Baked* baked_{};
  float dt_{};
  std::vector<State> states_;
  std::vector<std::tuple<bool, int, std::size_t>> order_;  // Each pedestrian, after its rank.
  std::vector<std::size_t> queue_;
  std::vector<Demand> demands_;
};

}  // namespace

void giveWay(std::span<Pedestrian> pedestrians, const Baked& baked, float dt) {
  thread_local RightOfWay rightOfWay;
  rightOfWay.run(pedestrians, baked, dt);
}

}  // namespace keel::nav::detail
