// A cast advances to the plane that separates it from a piece, again and again, until they touch or
// it is going away (van den Bergen, "Ray Casting against General Convex Objects", 2004).
#include "proximity/shape_hits.hpp"

#include <algorithm>
#include <utility>

#include "proximity/convex_pair.hpp"
#include "proximity/piece_tree.hpp"

namespace keel::detail {
namespace {

// Moves a convex shape along a line, in the target's frame. An overlap is a sweep of no length.
class PieceSweep {
 public:
  PieceSweep(const LooseCollider& target, const SolverShapeCast& cast, float margin, HitSink& sink)
      : target_(target),
        tree_(target.shape),
        own_(cast.shape),
        outer_(PreciseFrame::of(target.pose)),
        start_(outer_.toInner(PreciseFrame::of(cast.pose))),
        bounds_(grown(start_.place(own_.bounds()), margin + kNearEnough * 100)),
        direction_(outer_.unrotate(toPrecise(cast.direction))),
        margin_(margin + kNearEnough),
        reach_(cast.maxDistance),
        sink_(sink) {}

  void run() { descend(tree_.root()); }

  bool isRay{};

 private:
  static constexpr float kNearEnough = 1e-6F;

  bool passes(const Bounds& box) const {
    double enter = 0;
    double leave = reach_;
    const auto clip = [&](double low, double high, double speed) {
      if (speed == 0) return low <= 0 && high >= 0;
      enter = std::max(enter, (speed > 0 ? low : high) / speed);
      leave = std::min(leave, (speed > 0 ? high : low) / speed);
      return true;
    };
    const Precise low = toPrecise(box.low) - toPrecise(bounds_.high);
    const Precise high = toPrecise(box.high) - toPrecise(bounds_.low);
    return clip(low.x, high.x, direction_.x) && clip(low.y, high.y, direction_.y) &&
           clip(low.z, high.z, direction_.z) && enter <= leave;
  }

  void descend(const PieceTree::Node& node) {
    if (!passes(node.bounds)) return;
    if (!tree_.isLeaf(node)) {
      for (const PieceTree::Node& half : tree_.halvesOf(node)) descend(half);
      return;
    }
    PieceTree::PieceBuffer buffer{};
    for (const std::uint32_t index : tree_.piecesOf(node, buffer)) {
      const Piece piece(tree_.shape(), index);
      if (passes(piece.bounds())) advanceTo(piece, index);
    }
  }

  // A cast that a triangle faces away from hits it only if it starts on its front. An edge in 2D
  // has two sides.
  void advanceTo(const Piece& piece, std::uint32_t index) {
    constexpr int kMostRounds = 64;
    const Vec3 front = target_.planar ? Vec3{} : piece.front();
    const bool facesAway = toPrecise(front).dot(direction_) > 0;
    if (facesAway && isRay) return;
    double travel = 0;
    Precise normal = -direction_;
    for (int round = 0; round < kMostRounds && travel <= reach_; ++round) {
      const PreciseFrame frame = start_.movedBy(direction_ * travel);
      const ConvexPair pair{piece, own_, frame, target_.planar};
      PieceGap gap = pair.nearest();
      if (gap.distance > margin_) {
        normal = gap.normal;
        if (facesAway || normal.dot(direction_) >= 0) return;
        travel -= gap.distance / normal.dot(direction_);
        continue;
      }
      if (round == 0 && !isRay) {
        const PieceGap way = pair.separation();
        normal = way.normal;
        gap.distance = way.distance;
      }
      if (facesAway && normal.dot(toPrecise(front)) <= 0) return;
      const Precise face = front != Vec3{} ? toPrecise(front) : normal;
      const SolverHit hit{target_.id,
                          toFloats(outer_.place(gap.onA)),
                          toFloats(outer_.rotate(isRay && round > 0 ? face : normal)),
                          toFloats(outer_.rotate(face)),
                          static_cast<float>(travel),
                          round == 0 ? static_cast<float>(-gap.distance) : 0,
                          index};
      reach_ = std::min<double>(reach_, sink_.add(hit) + kNearEnough);
      return;
    }
  }

  const LooseCollider& target_;
  PieceTree tree_;
  Piece own_;
  PreciseFrame outer_, start_;
  Bounds bounds_;
  Precise direction_;
  double margin_, reach_;
  HitSink& sink_;
};

}  // namespace

void addHits(const LooseCollider& target, const SolverRay& ray, HitSink& sink) {
  const SolverShapeCast cast{{Sphere{}}, {ray.origin}, ray.direction, ray.maxDistance};
  PieceSweep sweep(target, cast, 0, sink);
  sweep.isRay = true;
  sweep.run();
}

void addHits(const LooseCollider& target, const SolverShapeCast& cast, HitSink& sink) {
  PieceSweep(target, cast, 0, sink).run();
}

void addHits(const LooseCollider& target, const SolverOverlap& overlap, HitSink& sink) {
  PieceSweep(target, {overlap.shape, overlap.pose}, overlap.margin, sink).run();
}

void addHits(const LooseCollider& target, Vec3 point, HitSink& sink) {
  if (!isHollow(target.shape.solver.geometry.type())) addHits(target, SolverRay{point}, sink);
}

}  // namespace keel::detail
