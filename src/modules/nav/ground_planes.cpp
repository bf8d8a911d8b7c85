#include "ground_planes.hpp"

#include <algorithm>
#include <cmath>

namespace keel::nav::detail {
namespace {

constexpr float kSeamHeight = 0.1F;  // Ground that breaks by less is whole.
constexpr float kSeamWidth = 0.002F;

}  // namespace

// Returns the floor's highest triangle, with the lowest height of those that join on to it.
GroundPlanes::Cover GroundPlanes::surfaceAt(Place place) const {
  const int column = place.z * side_ + place.x;
  const std::uint32_t last = lastCovers_[static_cast<std::size_t>(column)];
  Cover surface = covers_[last];
  for (std::uint32_t at = last; at != kNone; at = covers_[at].earlier) {
    const Cover& each = covers_[at];
    if (each.top <= place.top && (surface.top > place.top || each.high > surface.high))
      surface = each;
  }
  for (float before = kInfinity; surface.low < before;) {
    before = surface.low;
    for (std::uint32_t at = last; at != kNone; at = covers_[at].earlier) {
      if (covers_[at].top <= surface.top && covers_[at].high + kSeamHeight >= surface.low)
        surface.low = std::min(surface.low, covers_[at].low);
    }
  }
  surface.earlier = last;
  return surface;
}

// Adds the floor's half of the line. Lower ground in its cell is left out, such as what a gap
// between planks shows. If nothing is left under its middle, its highest triangle stands in there.
void GroundPlanes::addSpans(Place place, Vec2 start, Vec2 direction, float from) {
  const auto spanOf = [&](const Plane& plane, float first, float last) {
    return Span{first, last, plane.height + along(plane.slope, start - plane.corners[0]),
                along(plane.slope, direction)};
  };
  const Cover surface = surfaceAt(place);
  const float middle = 2 * from;
  bool coversMiddle = false;
  for (std::uint32_t at = surface.earlier; at != kNone; at = covers_[at].earlier) {
    if (covers_[at].top > surface.top || covers_[at].low < surface.low) continue;
    const Plane& plane = planes_[covers_[at].plane];
    Span span = spanOf(plane, from, from + 0.5F);
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Vec2 edge = unit(plane.corners[(corner + 1) % 3] - plane.corners[corner]);
      const float inside = turn(edge, start - plane.corners[corner]) + kSeamWidth;
      const float inward = turn(edge, direction);
      if (inward > 0) span.from = std::max(span.from, -inside / inward);
      if (inward < 0) span.to = std::min(span.to, -inside / inward);
      if (inward == 0 && inside < 0) span.to = -1;
    }
    if (!(span.from < span.to)) continue;
    spans_.push_back(span);
    coversMiddle = coversMiddle || (span.from <= middle && middle <= span.to);
  }
  if (!coversMiddle)
    spans_.push_back(spanOf(planes_[surface.plane], middle - kSeamWidth, middle + kSeamWidth));
}

float GroundPlanes::stepBetween(Place a, Place b) {
  const Vec2 start{static_cast<float>(a.x) + 0.5F, static_cast<float>(a.z) + 0.5F};
  const Vec2 direction{static_cast<float>(b.x - a.x), static_cast<float>(b.z - a.z)};
  spans_.clear();
  addSpans(a, start, direction, 0);
  addSpans(b, start, direction, 0.5F);
  ends_.clear();
  for (const Span& span : spans_) ends_.insert(ends_.end(), {span.from, span.to});
  std::ranges::sort(ends_);

  // Between two ends the ground is unbroken. Across a gap, both sides are carried to its middle.
  float sum = 0;
  const Span* left = nullptr;
  float leftEnd = 0;
  for (std::size_t at = 1; at < ends_.size(); ++at) {
    const float from = ends_[at - 1];
    const float to = ends_[at];
    const Span* right = from < to ? highestAt(from, from, to) : nullptr;
    if (right == nullptr) continue;
    const float meeting = (leftEnd + from) / 2;
    if (left != nullptr) sum += right->heightAt(meeting) - left->heightAt(meeting);
    left = highestAt(to, from, to);
    leftEnd = to;
  }
  return std::abs(sum) > kSeamHeight ? std::abs(sum) : 0;
}

// Returns the span that is highest at `place`, of those that reach from `from` to `to`.
const GroundPlanes::Span* GroundPlanes::highestAt(float place, float from, float to) const {
  const Span* highest = nullptr;
  for (const Span& span : spans_) {
    if (span.from <= from && to <= span.to &&
        (highest == nullptr || span.heightAt(place) > highest->heightAt(place)))
      highest = &span;
  }
  return highest;
}

}  // namespace keel::nav::detail
