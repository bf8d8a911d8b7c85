// Keeps the order of Jolt's list of awake bodies from deciding whether two of them meet.
//
// Jolt 5.5 pads the bounds of whichever comes first in that list, and tests them against the
// other's. The two ways round can differ by a rounding error, and the list's order follows the
// threads and the history. This drops a pair that passes only one way.
#include "jolt/bodies/space.hpp"

namespace keel::jolt {
namespace {

class PairFilter final : public JPH::GroupFilter {
 public:
  explicit PairFilter(const Space& space)
      : space_(space),
        padding_(JPH::Vec3::sReplicate(JPH::PhysicsSettings().mSpeculativeContactDistance)) {}

  bool CanCollide(const JPH::CollisionGroup& first,
                  const JPH::CollisionGroup& second) const override {
    if (first.GetGroupFilter() != second.GetGroupFilter()) return true;
    const JPH::AABox& a = space_.body(first.GetGroupID()).GetWorldSpaceBounds();
    const JPH::AABox& b = space_.body(second.GetGroupID()).GetWorldSpaceBounds();
    return reaches(b, a) && reaches(a, b);
  }

 private:
  bool reaches(JPH::AABox padded, const JPH::AABox& other) const {
    padded.ExpandBy(padding_);
    return padded.Overlaps(other);
  }

  const Space& space_;
  JPH::Vec3 padding_;
};

}  // namespace

JPH::RefConst<JPH::GroupFilter> makePairFilter(const Space& space) { return new PairFilter(space); }

}  // namespace keel::jolt
