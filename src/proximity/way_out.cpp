// No move shorter than that of the deepest two pieces can part two shapes, and that move usually
// does. Where it does not, moves in many directions are lengthened until one is clear. The pieces
// near a clear place bound a convex region that is clear too, so the move is then shortened by
// going to that region's nearest point, again and again.
#include <algorithm>
#include <array>
#include <span>

#include "math/half_spaces.hpp"
#include "proximity/shape_pair.hpp"

namespace keel::detail {
namespace {

class WayOut {
 public:
  explicit WayOut(const ShapePair& pair) : pair_(pair) {}

  std::optional<Precise> find() {
    const PieceGap deepest = survey();
    hair_ = 1e-6 * (pair_.smallerSize() - deepest.distance) + 1e-9 * pair_.span();
    if (-deepest.distance <= hair_) return std::nullopt;
    const Precise least = deepest.normal * (hair_ - deepest.distance);
    if (isClear(least)) return least;

    addCompass();
    for (double size = least.length(); !best_; size *= kGrowth) {
      if (size > kGrowth * kGrowth * pair_.span()) return least;
      tryAll(size);
    }
    for (const double share : {0.98, 0.9, 0.98}) tryAll(best_->length() * share);
    return best_;
  }

 private:
  static constexpr double kGrowth = 1.3;
  static constexpr std::size_t kMostOwnDirections = 24;

  // Returns the deepest two pieces. It notes each pair's way out, and the side that is solid.
  PieceGap survey() {
    PieceGap deepest;
    Precise fronts;
    double weight = 0;
    pair_.search(0.0, {}, [&](const ConvexPair& pieces, std::uint32_t, std::uint32_t) {
      const PieceGap gap = pieces.separation();
      if (gap.distance >= 0) return;
      if (gap.distance < deepest.distance) deepest = gap;
      const Precise front =
          toPrecise(pieces.a.front()) - pieces.frame.rotate(toPrecise(pieces.b.front()));
      fronts = fronts - front * gap.distance;
      weight -= gap.distance * front.length();
      for (const Precise& direction : {gap.normal, front}) {
        if (directionCount_ < kMostOwnDirections) addDirection(direction);
      }
    });
    if (fronts.length() > weight / 4) front_ = unitOf(fronts);
    addDirection(front_);
    return deepest;
  }

  void addDirection(const Precise& direction) {
    const Precise unit = unitOf(direction);
    const auto isSame = [&unit](const Precise& other) { return unit.dot(other) > 0.9995; };
    if (unit != Precise{} &&
        std::ranges::none_of(std::span(directions_).first(directionCount_), isSame))
      directions_[directionCount_++] = unit;
  }

  // Adds the directions to the rim of a small grid: 96 in 2D, and 386 in 3D.
  void addCompass() {
    const int rim = pair_.planar() ? 12 : 4;
    const int depth = pair_.planar() ? 0 : rim;
    for (int x = -rim; x <= rim; ++x) {
      for (int y = -rim; y <= rim; ++y) {
        for (int z = -depth; z <= depth; ++z) {
          if (std::max({std::abs(x), std::abs(y), std::abs(z)}) == rim)
            addDirection({static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)});
        }
      }
    }
  }

  bool isClear(const Precise& move) const {
    return move.dot(front_) >= -1e-4 * move.length() && !pair_.nearest(0, move);
  }

  void tryAll(double size) {
    for (const Precise& direction : std::span(directions_).first(directionCount_)) {
      // What is clear just beside the best move leads back to it.
      if (best_ && best_->length() < size && direction.dot(unitOf(*best_)) > 0.8) continue;
      if (!isClear(direction * size)) continue;
      const Precise move = shortened(direction * size);
      if (!best_ || move.length() < best_->length()) best_ = move;
    }
  }

  Precise shortened(Precise move) const {
    constexpr int kMostRounds = 64;
    for (int round = 0; round < kMostRounds; ++round) {
      const Precise next = stepFrom(move);
      if (next.length() > move.length() - hair_ || !isClear(next)) break;
      move = next;
    }
    return move;
  }

  // The step goes no further than the nearest piece that has no plane of its own here.
  Precise stepFrom(const Precise& move) const {
    constexpr std::size_t kMostPlanes = 24;
    std::array<HalfSpace, kMostPlanes + 1> planes{};
    std::array<double, kMostPlanes> gaps{};
    std::size_t count = 0;
    double reach = move.length();
    pair_.search(reach, move, [&](const ConvexPair& pieces, std::uint32_t, std::uint32_t) {
      const PieceGap gap = pieces.nearest();
      if (gap.distance > reach) return;
      std::size_t at = count;
      if (count < kMostPlanes) {
        ++count;
      } else {
        at = static_cast<std::size_t>(std::ranges::max_element(gaps) - gaps.begin());
        reach = std::max(gaps[at], gap.distance);
        if (gap.distance >= gaps[at]) return;
      }
      gaps[at] = gap.distance;
      planes[at] = {toFloats(gap.normal), static_cast<float>(std::min(hair_ - gap.distance, 0.0))};
    });
    if (front_ != Precise{})
      planes[count++] = {toFloats(front_), static_cast<float>(-front_.dot(move))};
    const Precise step =
        toPrecise(nearestWithin(std::span(planes).first(count), toFloats(-move)).value_or(Vec3{}));
    return move + (step.length() > reach ? unitOf(step) * reach : step);
  }

  const ShapePair& pair_;
  double hair_{};
  Precise front_;  // zero unless the pieces agree on a solid side
  std::array<Precise, kMostOwnDirections + 387> directions_{};
  std::size_t directionCount_{};
  std::optional<Precise> best_;
};

}  // namespace

std::optional<Precise> findWayOut(const ShapePair& pair) { return WayOut(pair).find(); }

}  // namespace keel::detail
