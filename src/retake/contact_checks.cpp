// The checks on the solver's contacts.
#include <algorithm>
#include <tuple>

#include "retake/faults.hpp"
#include "retake/survey.hpp"

namespace keel::detail {
namespace {

// From this ratio of masses, a solver's default iterations leave the lighter body visibly squeezed.
constexpr float kHeavy = 20;

// Bodies that close more slowly than this, in metres a second, are being held.
constexpr float kHeldSpeed = 0.004F;

constexpr float kSameNormal = 0.99999F;  // a cosine

ContactPoint seenFrom(ContactPoint point, bool isB) {
  if (isB) return point;
  return {point.pointOnB, point.pointOnA, -point.normal, point.separation};
}

// Solvers round a box's edges, which leaves a groove between two that are flush.
bool isOnEdgeOfBox(const State& state, ColliderId id, Vec3 normal) {
  const ColliderRecord& collider = state.colliders[id];
  const ShapeType type = collider.spec->shape.solver.geometry.type();
  if (type != ShapeType::Box && type != ShapeType::Rectangle) return false;
  const Vec3 local = absolute(inverse(state.poseOf(collider).rotation) * normal);
  return std::max({local.x, local.y, local.z}) < kSameNormal;
}

// Returns how much faster than its gap allows the solver left a contact closing, on average.
float closingOf(SolvedStep& step, std::size_t touch) {
  const State& state = step.world().state;
  const auto endOf = [&](ColliderId collider) {
    const BodyRecord& body = state.bodies[state.colliders[collider].body];
    Flight flight = step.startingFlight(body);
    if (const BodyMotion* end = body.dynamic() ? step.endOf(body.id) : nullptr) {
      flight.linear = end->linearVelocity;
      flight.angular = end->angularVelocity;
    }
    return flight;
  };
  const Flight a = endOf(step.world().scratch.output.touching[touch].a);
  const Flight b = endOf(step.world().scratch.output.touching[touch].b);
  const std::span points = step.locate(touch);
  float sum = 0;
  for (const ContactPoint& point : points) {
    const float gap = point.separation > kNearGap / 2 ? point.separation : 0;
    sum += dot(a.velocityAt(point.pointOnA) - b.velocityAt(point.pointOnA), point.normal) -
           gap / step.seconds();
  }
  return points.empty() ? 0 : sum / static_cast<float>(points.size());
}

// The contacts of a solver that takes sub-steps are springs.
bool isSoft(const SolvedStep& step) { return step.world().capabilities.traits.subSteps; }

// Returns whether the bodies, taken together, have been turned back at more than `speed`.
bool isThrownBack(SolvedStep& step, std::span<const BodyId> bodies, float speed) {
  Vec3 before;
  Vec3 after;
  float mass = 0;
  for (const BodyId id : bodies) {
    const BodyMotion* end = step.endOf(id);
    if (end == nullptr) continue;
    const float own = step.world().state.bodies[id].mass->mass;
    before += step.startOf(id).linearVelocity * own;
    after += end->linearVelocity * own;
    mass += own;
  }
  return -dot(after, before) > mass * speed * sizeOf(before);
}

}  // namespace

void ContactChecks::run(SolvedStep& step, std::span<const char> jolted, Vector<Fault>& faults) {
  const State& state = step.world().state;
  const Vector<TouchingPair>& touching = step.world().scratch.output.touching;
  const auto dynamicOf = [&state](ColliderId collider) {
    const ActiveBody* entry = state.active.find(state.colliders[collider].body);
    return entry != nullptr && entry->mass > 0 ? entry : nullptr;
  };
  const auto isJolted = [&](const ActiveBody* body) {
    return body != nullptr && jolted[state.active.positionOf(*body)] != 0;
  };
  level_.clear();
  loads_.clear();
  impacts_.clear();
  if (touching.empty()) return;
  islands_.begin(state.active.size());
  reserveSlots(suspects_, state.active.size());
  reserveSlots(suspected_, state.active.size());
  reserveSlots(bodies_, state.active.size());
  for (std::size_t index = 0; index < touching.size(); ++index) {
    auto [own, other] = touching[index];
    const ActiveBody* light = dynamicOf(own);
    const ActiveBody* heavy = dynamicOf(other);
    if (light == nullptr || (heavy != nullptr && heavy->mass < light->mass)) {
      std::swap(light, heavy);
      std::swap(own, other);
    }
    if (light == nullptr) continue;
    if (isJolted(light) || isJolted(heavy)) impacts_.push_back(index);
    if (heavy == nullptr) {
      level_.push_back({light, own, other, index});
      continue;
    }
    islands_.join(state.active.positionOf(*light), state.active.positionOf(*heavy));
    if (heavy->mass >= kHeavy * light->mass) loads_.push_back({light, own, other, index});
  }

  bodies_.clear();
  towers_.find(step, islands_, bodies_);
  for (const BodyId body : bodies_) faults.push_back({Fault::Kind::Stack, body});

  std::ranges::sort(level_, {},
                    [](const Touch& touch) { return std::pair(touch.own, touch.index); });
  for (std::span<const Touch> rest = level_; !rest.empty();) {
    std::size_t count = 1;
    while (count < rest.size() && rest[count].own == rest.front().own) ++count;
    checkLevel(step, rest.first(count), faults);
    rest = rest.subspan(count);
  }
  if (!loads_.empty()) checkLoads(step, faults);
  if (!impacts_.empty() && (islands_.largest() > 1 || isSoft(step)))
    checkGains(step, jolted, faults);
}

// A solver begins each step with the impulses of the last. After a hard landing on other bodies its
// passes cannot take all of that back, and the rest throws them up again. Soft contacts throw even
// a lone body that has sunk into them, and do so a little in each of several steps.
void ContactChecks::checkGains(SolvedStep& step, std::span<const char> jolted,
                               Vector<Fault>& faults) {
  const State& state = step.world().state;
  constexpr float kSlightRebound = 1;  // metres a second, which lifts a heap by 5 cm
  const float slightGain = isSoft(step) ? kSlightRebound / 3 : kSlightRebound;
  const auto rootOf = [&](const ActiveBody& body) {
    return islands_.rootOf(state.active.positionOf(body));
  };
  suspects_.assign(jolted.size(), 0);
  for (std::size_t at = 0; at < jolted.size(); ++at) {
    if (jolted[at] == 0) continue;
    const std::uint32_t root = islands_.rootOf(at);
    if ((islands_.size(root) > 1 || isSoft(step)) && islands_.size(root) <= Islands::kMostRetaken)
      suspects_[root] = 1;
  }

  // Moving ground is a source of energy.
  for (const Touch& touch : level_) {
    const ColliderRecord& ground = state.colliders[touch.other];
    char& isSuspect = suspects_[rootOf(*touch.body)];
    if (isSuspect != 0 && (ground.desc().surfaceVelocity != Vec3{} ||
                           step.startingFlight(state.bodies[ground.body]).moves()))
      isSuspect = 0;
  }
  suspected_.clear();
  for (const ActiveBody& body : state.active) {
    if (body.id && suspects_[rootOf(body)] != 0) suspected_.emplace_back(rootOf(body), body.id);
  }
  std::ranges::sort(suspected_);
  for (std::size_t at = 0; at < suspected_.size();) {
    bodies_.clear();
    for (const std::uint32_t root = suspected_[at].first;
         at < suspected_.size() && suspected_[at].first == root; ++at)
      bodies_.push_back(suspected_[at].second);
    if (gainedEnergy(step, bodies_, slightGain) ||
        (bodies_.size() > 1 && isThrownBack(step, bodies_, kSlightRebound)))
      faults.push_back({Fault::Kind::Gain, bodies_.front()});
  }
}

// A contact is on a seam if its normal is not that of another, though all of it is in that one's
// plane.
void ContactChecks::checkLevel(SolvedStep& step, std::span<const Touch> touches,
                               Vector<Fault>& faults) {
  constexpr float kFlush = 0.02F;  // metres; a solver's skin and rounding blur its points this much
  constexpr float kMostSlop = 0.003F;  // metres
  constexpr float kBrisk = 0.2F;       // metres a second
  const ActiveBody& body = *touches.front().body;
  const BodyMotion start = step.startOf(body);
  const BodyMotion* end = step.endOf(body.id);
  if (end == nullptr || end->sleeping) return;
  const bool several = std::ranges::any_of(
      touches, [&](const Touch& touch) { return touch.other != touches.front().other; });
  if (!several && sizeOf(end->pose.position - start.pose.position) < kHeldSpeed * step.seconds())
    return;

  supports_.clear();
  for (const Touch& touch : touches) {
    const bool isB = step.world().scratch.output.touching[touch.index].b == touch.own;
    const std::size_t first = supports_.size();
    for (const ContactPoint& point : step.locate(touch.index))
      supports_.push_back({touch.other, seenFrom(point, isB)});
    for (const auto& [other, point] : std::span(supports_).subspan(first)) {
      const float sinking = -dot(end->pose.position - start.pose.position, point.normal);
      const bool isDragged =
          body.hasJoint && -point.separation > std::max(unseenGap(body.reach) / 2, kMostSlop);
      const bool isDeep =
          body.ccd != CcdMode::Disabled && sinking - point.separation > kSafeShare * body.thickness;
      const bool isSqueezed = isDeep && -point.separation > body.thickness / 2;
      if (sinking > kHeldSpeed * step.seconds() &&
          (isDragged || isSqueezed || (isDeep && closingOf(step, touch.index) > kHeldSpeed)))
        return faults.push_back({Fault::Kind::Load, body.id});
    }
  }

  const bool brisk = sizeOf(start.linearVelocity) > kBrisk;
  const auto liesIn = [this](ColliderId collider, const ContactPoint& plane) {
    return std::ranges::all_of(supports_, [&](const Support& each) {
      return each.other != collider ||
             dot(each.point.pointOnA - plane.pointOnA, plane.normal) <= kFlush;
    });
  };
  const auto isOnSeam = [&](const Support& edge) {
    if (brisk && isOnEdgeOfBox(step.world().state, edge.other, edge.point.normal)) return true;
    return several && std::ranges::any_of(supports_, [&](const Support& surface) {
             return edge.other != surface.other &&
                    dot(edge.point.normal, surface.point.normal) < kSameNormal &&
                    liesIn(edge.other, surface.point);
           });
  };
  if (std::ranges::any_of(supports_, isOnSeam))
    faults.push_back({Fault::Kind::Path, body.id, !brisk});
}

// A body is pressed if it lies between a heavy one that bears on it, and anything else.
void ContactChecks::checkLoads(SolvedStep& step, Vector<Fault>& faults) {
  constexpr float kOpposed = -0.3F;
  const State& state = step.world().state;
  const Vector<TouchingPair>& touching = step.world().scratch.output.touching;
  const auto normalOn = [&](std::size_t index, ColliderId own) {
    Vec3 sum;
    for (const ContactPoint& point : step.locate(index)) sum += point.normal;
    return normalized(own == touching[index].b ? sum : -sum);
  };
  std::erase_if(loads_, [&](const Touch& load) {
    const BodyRecord& heavy = state.bodies[state.colliders[load.other].body];
    const Vec3 approach =
        step.startOf(heavy.id).linearVelocity - step.startOf(*load.body).linearVelocity;
    const Vec3 pull = heavy.asleep ? state.gravity : step.pullOn(heavy).linear;
    return dot(approach + pull * step.seconds(), normalOn(load.index, load.own)) < kHeldSpeed;
  });
  if (loads_.empty()) return;

  // A solver that sweeps may list one pair very many times, so each is measured only once.
  pressures_.clear();
  for (const Touch& load : loads_)
    pressures_.push_back({load.body, normalOn(load.index, load.own), closingOf(step, load.index)});
  const auto byBody = [](const Pressure& pressure) { return pressure.body->id; };
  std::ranges::sort(pressures_, {}, byBody);
  for (std::size_t index = 0; index < touching.size(); ++index) {
    for (const ColliderId own : {touching[index].a, touching[index].b}) {
      const BodyId body = state.colliders[own].body;
      auto load = std::ranges::lower_bound(pressures_, body, {}, byBody);
      if (load == pressures_.end() || load->body->id != body) continue;
      const Vec3 normal = normalOn(index, own);
      const float closing = closingOf(step, index);
      std::array<bool, 2> found{};  // a fault that is not slight, and one that is
      for (; load != pressures_.end() && load->body->id == body; ++load) {
        if (dot(normal, load->normal) > kOpposed) continue;
        const bool slight = (closing + load->closing) * step.seconds() < load->body->thickness / 10;
        if (!std::exchange(found[slight ? 1 : 0], true))
          faults.push_back({Fault::Kind::Load, body, slight});
      }
    }
  }
}

}  // namespace keel::detail
