#include "debug/pen.hpp"

#include <algorithm>
#include <cmath>

#include "keel/portable_math.hpp"

namespace keel::detail {

void Pen::line(Vec3 from, Vec3 to) const {
  const Vec3 start = frame * from;
  const Vec3 end = frame * to;
  if (start == end || !overlaps(canvas.view, {lesser(start, end), greater(start, end)})) return;
  canvas.sink({start / canvas.metersPerLength, end / canvas.metersPerLength, color, layer, body});
}

void Pen::arc(Vec3 center, Vec3 u, Vec3 v, float from, float to) const {
  constexpr float kSegment = 2 * kPi / 32;
  const float sweep = std::min(to - from, 2 * kPi);
  const int segments = std::max(1, static_cast<int>(std::ceil(sweep / kSegment - 0.01F)));
  const auto pointAt = [&](int index) {
    const float angle = from + sweep * static_cast<float>(index) / static_cast<float>(segments);
    return center + u * portable::cos(angle) + v * portable::sin(angle);
  };
  for (int index = 0; index < segments; ++index) line(pointAt(index), pointAt(index + 1));
}

void Pen::arrow(Vec3 from, Vec3 to) const {
  const float head = std::min(canvas.mark, length(to - from)) * 0.35F;
  const Vec3 back = normalized(from - to) * head;
  const Vec3 side = across(back) * (head / 2);
  line(from, to);
  line(to, to + back + side);
  line(to, to + back - side);
}

void Pen::star(Vec3 center, float radius) const {
  line(center - kAxisX * radius, center + kAxisX * radius);
  line(center - kAxisY * radius, center + kAxisY * radius);
  if (!canvas.planar) line(center - kAxisZ * radius, center + kAxisZ * radius);
}

Vec3 Pen::across(Vec3 direction) const {
  const Vec3 unit = normalized(direction);
  const Vec3 reference = canvas.planar ? kAxisZ : kAxisY;
  return normalized(cross(std::abs(dot(unit, reference)) < 0.9F ? reference : kAxisX, unit));
}

}  // namespace keel::detail
