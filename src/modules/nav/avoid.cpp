// Looking ahead, with the parts of DetourCrowd that keep no state from one tick to the next.
#include <DetourLocalBoundary.h>
#include <DetourObstacleAvoidance.h>
#include <DetourProximityGrid.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "traffic.hpp"

namespace keel::nav::detail {
namespace {

// DetourCrowd's default weights, with a shorter horizon and a coarser search: `giveWay` does the
// fine work.
constexpr dtObstacleAvoidanceParams kSampling{.velBias = 0.4F,
                                              .weightDesVel = 2,
                                              .weightCurVel = 0.75F,
                                              .weightSide = 0.75F,
                                              .weightToi = 2.5F,
                                              .horizTime = 1.5F,
                                              .gridSize = 0,
                                              .adaptiveDivs = 7,
                                              .adaptiveRings = 2,
                                              .adaptiveDepth = 3};

constexpr int kMaxCircles = Pedestrian::kMaxNeighbours + 4;
constexpr int kMaxEdges = std::tuple_size_v<decltype(Member::Boundary::edges)>;

// After this many seconds of little headway, a member stops waiting for a gap and walks on.
constexpr float kPatience = 0.4F;

// Finds the pedestrians near a place.
class Grid {
 public:
  void fill(std::span<const Pedestrian> pedestrians, float cell) {
    if (found_.size() < pedestrians.size() || cell != grid_->getCellSize()) {
      found_.resize(pedestrians.size());
      grid_ = std::make_unique<dtProximityGrid>();
      grid_->init(static_cast<int>(found_.size()), cell);
    }
    grid_->clear();
    for (std::size_t at = 0; at < pedestrians.size(); ++at) {
      const Vec2 point = clamped(pedestrians[at].member->feet);
      grid_->addItem(static_cast<unsigned short>(at), point.x, point.z, point.x, point.z);
    }
  }

  // The result includes some that are outside the bounds.
  std::span<const unsigned short> within(const Bounds& bounds) {
    const Vec2 low = clamped(bounds.low);
    const Vec2 high = clamped(bounds.high);
    const int count = grid_->queryItems(low.x, low.z, high.x, high.z, found_.data(),
                                        static_cast<int>(found_.size()));
    return std::span(found_).first(static_cast<std::size_t>(count));
  }

 private:
  // Detour numbers the cells in 16 bits.
  Vec2 clamped(Vec3 point) const {
    const float most = 32000 * grid_->getCellSize();
    return {std::clamp(point.x, -most, most), std::clamp(point.z, -most, most)};
  }

  std::unique_ptr<dtProximityGrid> grid_;
  std::vector<unsigned short> found_;
};

class Avoider {
 public:
  Avoider() { query_.init(kMaxCircles, kMaxEdges); }

  void run(std::span<Pedestrian> pedestrians, std::span<const Crate> crates, const Baked& baked,
           float dt) {
    pedestrians_ = pedestrians;
    baked_ = &baked;
    grid_.fill(pedestrians, sightOf(baked.walker));
    sightCrates(crates);
    for (std::size_t at = 0; at < pedestrians.size(); ++at) findNeighbours(at);
    for (std::size_t at = 0; at < pedestrians.size(); ++at) chooseWanted(at, dt);
    for (std::size_t at = 0; at < pedestrians.size(); ++at) chooseVelocity(at);
  }

 private:
  void sightCrates(std::span<const Crate> crates) {
    const Walker& walker = baked_->walker;
    const float sight = sightOf(walker);
    if (seen_.size() < pedestrians_.size()) seen_.resize(pedestrians_.size());
    for (auto& seen : seen_) seen.clear();
    for (const Crate& crate : crates) {
      for (const unsigned short at : grid_.within(grown(crate.bounds, kFarSight * sight))) {
        const Member& member = *pedestrians_[at].member;
        Bounds near = grown(crate.bounds, member.detour != 0 ? kFarSight * sight : sight);
        near.low.y = crate.bounds.low.y - walker.height;
        near.high.y = crate.bounds.high.y - walker.climb;
        if (contains(near, {member.feet, member.feet})) seen_[at].push_back(&crate);
      }
    }
  }

  void findNeighbours(std::size_t index) {
    Pedestrian& self = pedestrians_[index];
    const Vec3 feet = self.member->feet;
    const float sight = sightOf(baked_->walker);
    candidates_.clear();
    for (const unsigned short other : grid_.within(grown({feet, feet}, sight))) {
      const Vec3 gap = pedestrians_[other].member->feet - feet;
      const float square = along(planOf(gap), planOf(gap));
      if (other != index && square <= sight * sight && std::abs(gap.y) < baked_->walker.height) {
        candidates_.emplace_back(square, other);
      }
    }
    self.neighbourCount = std::min(candidates_.size(), Pedestrian::kMaxNeighbours);
    std::ranges::partial_sort(
        candidates_, candidates_.begin() + static_cast<std::ptrdiff_t>(self.neighbourCount));
    for (std::size_t at = 0; at < self.neighbourCount; ++at)
      self.nearest[at] = candidates_[at].second;
  }

  // Not all who have one goal can stand on it. A member has arrived when it is up against two that
  // have and are nearer to that goal, which packs them round it. One is enough if that one is on
  // the goal, or if there is no getting past it.
  bool hasJoinedOthers(const Pedestrian& self) const {
    const Member& own = *self.member;
    const Vec3 end = own.progress.end;
    const float width = 2 * baked_->walker.radius;
    const float touching = width * (own.arrived ? 2 : 1.4F);
    int needed = own.settled || own.delay > kPatience ? 1 : 2;
    for (const std::uint16_t at : self.neighbours()) {
      const Member& other = *pedestrians_[at].member;
      if (!other.arrived || length(other.progress.end - end) >= width ||
          length(other.feet - own.feet) >= touching) {
        continue;
      }
      const float distance = length(other.feet - end);
      if (distance < length(own.feet - end)) needed -= distance < width / 2 ? 2 : 1;
    }
    return needed <= 0;
  }

  void chooseWanted(std::size_t index, float dt) {
    Pedestrian& self = pedestrians_[index];
    Guidance& guidance = self.guidance;
    if (guidance.distance > 0 && hasJoinedOthers(self)) {
      guidance = {.status = guidance.status, .arrived = true, .planned = guidance.planned};
    }
    if (guidance.distance == 0) return;
    const Vec2 heading = guidance.returning
                             ? guidance.direction
                             : headingRound(seen_[index], *self.member, guidance, *baked_);
    const bool mustStop = guidance.returning || self.member->detour == 0;
    self.wanted = heading * (mustStop ? std::min(self.speed, guidance.distance / dt) : self.speed);
  }

  void chooseVelocity(std::size_t index) {
    Pedestrian& self = pedestrians_[index];
    Member& member = *self.member;
    const float radius = baked_->walker.radius;
    self.velocity = self.wanted;
    const bool closingIn = self.guidance.toEnd && self.guidance.distance < 4 * radius;
    if (self.wanted == Vec2{} || closingIn || self.guidance.returning || member.delay > kPatience)
      return;

    query_.reset();
    for (const std::uint16_t at : self.neighbours()) {
      const Pedestrian& other = pedestrians_[at];
      query_.addCircle(floats(other.member->feet).data(), radius,
                       floats(other.member->velocity).data(),
                       floats(atHeight(other.wanted, 0)).data());
    }
    for (const Crate* crate : seen_[index]) {
      if (norm(crate->velocity) < self.speed / 10) continue;
      const Floats velocity = floats(atHeight(crate->velocity, 0));
      const Vec3 half = crate->bounds.halfExtents();
      query_.addCircle(floats(crate->bounds.center()).data(), std::max(half.x, half.z),
                       velocity.data(), velocity.data());
    }
    if (query_.getObstacleCircleCount() == 0) return;

    updateBoundary(member);
    for (const auto& [a, b] : std::span(member.boundary.edges).first(member.boundary.count)) {
      if (turn(planOf(b - a), planOf(member.feet - a)) > 0)
        query_.addSegment(floats(a).data(), floats(b).data());
    }
    Floats chosen{};
    query_.sampleVelocityAdaptive(
        floats(member.feet).data(), radius, self.speed, floats(member.velocity).data(),
        floats(atHeight(self.wanted, 0)).data(), chosen.data(), &kSampling);
    self.velocity = {chosen[0], chosen[2]};
  }

  // Detour's boundary cannot be copied, so its edges are kept in the member.
  void updateBoundary(Member& member) {
    Member::Boundary& kept = member.boundary;
    const float sight = sightOf(baked_->walker);
    if (kept.bake == baked_->id && length(member.feet - kept.center) < sight / 4) return;
    const Place place = placeOf(member.progress);
    boundary_.update(place.polygon, floats(place.point).data(), sight, &localQuery(*baked_),
                     &baked_->filter);
    kept = {baked_->id, member.feet};
    for (int at = 0; at < std::min(boundary_.getSegmentCount(), kMaxEdges); ++at) {
      kept.edges[kept.count++] = {toVec3(boundary_.getSegment(at)),
                                  toVec3(boundary_.getSegment(at) + 3)};
    }
  }

  std::span<Pedestrian> pedestrians_;
  const Baked* baked_{};
  Grid grid_;
  dtObstacleAvoidanceQuery query_;
  dtLocalBoundary boundary_;
  std::vector<std::vector<const Crate*>> seen_;  // The crates in sight of each pedestrian.
  std::vector<std::pair<float, std::uint16_t>> candidates_;
};

}  // namespace

void avoid(std::span<Pedestrian> pedestrians, std::span<const Crate> crates, const Baked& baked,
           float dt) {
  thread_local Avoider avoider;
  avoider.run(pedestrians, crates, baked, dt);
}

}  // namespace keel::nav::detail
