#include "keel/pose_interpolator.hpp"

#include <algorithm>
#include <iterator>

namespace keel {

void PoseInterpolator::record(std::span<const MovedBody> moved) {
  const auto byId = [](const MovedBody& a, const MovedBody& b) { return a.body < b.body; };
  scratch_.clear();
  std::merge(stopped_.begin(), stopped_.end(), moving_.begin(), moving_.end(),
             std::back_inserter(scratch_), byId);
  stopped_.clear();
  std::set_difference(scratch_.begin(), scratch_.end(), moved.begin(), moved.end(),
                      std::back_inserter(stopped_), byId);
  moving_.assign(moved.begin(), moved.end());
}

void PoseInterpolator::shiftOrigin(Vec3 point) {
  for (std::vector<MovedBody>* list : {&moving_, &stopped_}) {
    for (MovedBody& body : *list) {
      body.previous.position -= point;
      body.current.position -= point;
    }
  }
}

}  // namespace keel
