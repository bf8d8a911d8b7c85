#include "keel/io/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "keel/world.hpp"
#include "math/up.hpp"
#include "modules/io/files.hpp"
#include "modules/io/wording.hpp"

namespace keel::io {
namespace {

constexpr float kPageSize = 1200;
constexpr float kPageMargin = 30;

// Projects world space onto the page, whose Y runs down.
class Page {
 public:
  explicit Page(const WorldOptions& world)
      : view_(inverse(keel::detail::turnFromY(world.up.value_or(Vec3{0, 1})))) {
    if (world.dimension == Dimension::Three)
      view_ = Quat::fromAxisAngle({1, 0, 0}, 0.45F) * Quat::fromAxisAngle({0, 1, 0}, -0.5F) * view_;
  }

  void include(Vec3 point) {
    const Vec3 seen = view_ * point;
    low_ = {std::min(low_.x, seen.x), std::min(low_.y, seen.y)};
    high_ = {std::max(high_.x, seen.x), std::max(high_.y, seen.y)};
    const float span = std::max(high_.x - low_.x, high_.y - low_.y);
    scale_ = span > 0 ? (kPageSize - 2 * kPageMargin) / span : 0;
  }

  Vec3 size() const {
    return (scale_ > 0 ? (high_ - low_) * scale_ : Vec3{}) + Vec3{2, 2} * kPageMargin;
  }

  void add(std::string& path, char verb, Vec3 point) const {
    const Vec3 seen = view_ * point;
    path += fmt::format("{}{:.1f} {:.1f}", verb, kPageMargin + (seen.x - low_.x) * scale_,
                        kPageMargin + (high_.y - seen.y) * scale_);
  }

 private:
  Quat view_;
  Vec3 low_{kInfinity, kInfinity}, high_{-kInfinity, -kInfinity};
  float scale_{};
};

// One path for each run of lines that have a body and a colour in common.
std::string pathsOf(const PhysicsWorld& world, std::span<const DebugLine> lines, const Page& page) {
  std::string svg;
  while (!lines.empty()) {
    const DebugLine first = lines.front();
    const Color color = first.color;
    svg += fmt::format(R"(<path stroke="#{:02x}{:02x}{:02x}" opacity="{:.2g}" d=")", color.r,
                       color.g, color.b, color.a / 255.0);
    std::optional<Vec3> at;
    for (; !lines.empty() && lines.front().body == first.body && lines.front().color == color;
         lines = lines.subspan(1)) {
      if (at != lines.front().from) page.add(svg, 'M', lines.front().from);
      page.add(svg, 'L', at.emplace(lines.front().to));
    }
    const std::string_view name = first.body ? world.body(first.body).name() : "";
    svg += name.empty() ? "\"/>\n" : "\"><title>" + detail::xmlText(name) + "</title></path>\n";
  }
  return svg;
}

}  // namespace

void Trails::record(const PhysicsWorld& world) {
  constexpr std::size_t kMaxPoints = 256;
  for (const MovedBody& moved : world.movedBodies()) {
    if (trails_.size() == kMaxBodies && !trails_.contains(moved.body)) continue;
    std::vector<Vec3>& points = trails_[moved.body];
    Sampling& sampling = samplings_[moved.body];
    if (points.empty()) points.push_back(moved.previous.position);
    if (sampling.steps % sampling.stride != 0) points.pop_back();
    points.push_back(moved.current.position);
    if (++sampling.steps < kMaxPoints * sampling.stride) continue;
    std::size_t index = 0;
    std::erase_if(points, [&index](Vec3) { return index++ % 2 == 1; });
    sampling.stride *= 2;
  }
}

std::string formatSvg(const PhysicsWorld& world, const Trails& trails,
                      const DebugDrawOptions& options) {
  Page page(world.options());
  std::vector<DebugLine> lines;
  debugDraw(
      world,
      [&](const DebugLine& line) {
        page.include(line.from);
        page.include(lines.emplace_back(line).to);
      },
      options);
  for (const auto& entry : trails.byBody()) {
    for (const Vec3 point : entry.second) page.include(point);
  }

  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" height="{1:.0f}" )"
      R"(fill="none" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="#161a22"/>)"
      "\n",
      std::ceil(page.size().x), std::ceil(page.size().y));
  for (const auto& entry : trails.byBody()) {
    svg += R"(<path class="trail" stroke="#ffffff" opacity="0.25" d=")";
    for (const Vec3& point : entry.second)
      page.add(svg, &point == entry.second.data() ? 'M' : 'L', point);
    svg += "\"/>\n";
  }
  return svg + pathsOf(world, lines, page) + "</svg>\n";
}

Result<> writeSvg(const Path& file, const PhysicsWorld& world, const Trails& trails,
                  const DebugDrawOptions& options) {
  return detail::replaceFile(file.get(), formatSvg(world, trails, options));
}

}  // namespace keel::io
