#include "retake/group_contacts.hpp"

#include <algorithm>
#include <cmath>

#include "core/surfaces.hpp"

namespace keel::detail {
namespace {

float slopOf(const Encounter& met) { return 2 * met.touchingGap; }

jacobian::Row rowAt(Group& group, const Encounter& met, Vec3 point, Vec3 direction, float gap = 0) {
  return {direction, cross(point - group[met.other].flight.center(), direction),
          cross(point - group[met.own].flight.center(), direction), gap};
}

float rateOf(Group& group, const Encounter& met, const jacobian::Row& row) {
  const Flight& own = group[met.own].flight;
  const Flight& other = group[met.other].flight;
  return dot(row.linear, own.linear - other.linear) + dot(row.angularB, own.angular) -
         dot(row.angularA, other.angular);
}

// Where not everything can hold, the level does. A dynamic body outside the group will give way in
// the next step, so it counts only as heavy.
ExactSolver::Row toContactRow(Group& group, const Encounter& met, const jacobian::Row& row,
                              double target, bool move = true) {
  constexpr double kStaticFirmness = 10;
  constexpr double kOutsiderWeight = 30;
  ExactSolver::Row made = group.toRow(met.other, met.own, row, target, move);
  const BodyRecord& other = *group[met.other].record;
  if (other.settings->type == BodyType::Static) made.stiffness *= kStaticFirmness;
  if (other.dynamic() && !group.isMember(met.other))
    made.stiffness *= kOutsiderWeight * other.mass->mass / group.firmnessOf({met.normal, {}, {}});
  return made;
}

// Returns the speed at which a point leaves, or 0 if it does not bounce. `unspent` is how much of
// the pull that its velocity holds has yet to act on it; bouncing that too would add energy.
float bounceOf(const World& world, const Encounter& met, float rate, float unspent,
               float liveliness) {
  const float approach = unspent - rate;
  if (met.response.restitution == 0 || approach <= world.settings.bounceThreshold) return 0;
  return std::max(liveliness * met.response.restitution * approach + unspent, 0.0F);
}

}  // namespace

void GroupContacts::find(Group& group, const Survey& survey) {
  contacts_.clear();
  points_.clear();
  pending_.clear();
  for (const Encounter& met : survey.encounters()) {
    if (met.near) pending_.push_back(&met);
  }
  for (std::span<const Encounter*> rest = pending_; !rest.empty(); rest = rest.subspan(1)) {
    if (rest.front() != nullptr) add(group, *rest.front(), takePatch(group, rest));
  }
}

// The pieces of a mesh that lie in one plane make one contact, or a crate on a fine one would have
// hundreds.
Manifold GroupContacts::takePatch(Group& group, std::span<const Encounter*> pending) {
  constexpr float kSamePlane = 0.999999F;
  const Encounter& first = *pending.front();
  const Dimension dimension = group.world().dimension;
  const auto facetOf = [&](std::size_t body, const ColliderRecord& collider, std::uint32_t piece,
                           Vec3 towards, float tilt = 0) {
    return Piece(collider.spec->shape.solver, piece)
        .facet(group[body].flight.pose * collider.spec->offset, towards, dimension, tilt);
  };
  const Facet own = facetOf(first.own, *first.ownCollider, first.ownPiece, -first.normal);

  // A small body turns far in one step. Held by one corner at a time, it would rock into what
  // presses it. So unless it lies flat, the corners that are nearly down count too.
  constexpr float kMostTilt = 0.4F;
  constexpr float kSmall = 0.3F;  // metres
  const float span = 2 * sizeOf(first.ownCollider->spec->shape.bounds.halfExtents());
  const bool liesFlat = own.count > (dimension == Dimension::Two ? 1U : 2U);
  const Facet tipped = liesFlat || span > kSmall
                           ? Facet{}
                           : facetOf(first.own, *first.ownCollider, first.ownPiece, -first.normal,
                                     std::min(kNearGap / span, kMostTilt));
  const ColliderSpec& surface = *first.otherCollider->spec;
  Patch patch(first.normal, dimension);
  for (const Encounter*& met : pending) {
    if (met != nullptr &&
        (met->ownCollider != first.ownCollider || met->ownPiece != first.ownPiece))
      break;
    if (met == nullptr || met->otherCollider != first.otherCollider ||
        dot(met->normal, first.normal) < kSamePlane ||
        materialOfPiece(surface, met->piece) != materialOfPiece(surface, first.piece))
      continue;
    const auto addShared = [&](const Facet& facet) {
      if (facet.count < 2) return false;
      const Manifold shared = sharedBy(
          facet, facetOf(met->other, *met->otherCollider, met->piece, first.normal), first.normal);
      for (const Manifold::Point& point : shared) {
        if (point.gap <= std::max(met->gap, 0.0F) + kNearGap) patch.add(point);
      }
      return shared.count > 0;
    };
    addShared(tipped);
    if (!addShared(own) && !met->flush) {
      patch.add({own.count == 1 ? own.corners[0] - first.normal * own.radius
                                : met->point + first.normal * met->gap,
                 met->gap});
    }
    if (met != &first) met = nullptr;
  }
  return patch.points();
}

void GroupContacts::add(Group& group, const Encounter& met, const Manifold& manifold) {
  constexpr float kHeldRate = 0.02F;
  const World& world = group.world();
  Contact contact{&met, points_.size(), 0, 0};
  for (const auto [position, gap] : manifold) {
    const Vec3 middle = position - met.normal * (std::min(gap, kNearGap) / 2);
    points_.push_back({position, rowAt(group, met, middle, met.normal, gap), ExactSolver::kNone});
    ++contact.count;
  }
  if (contact.count == 0) return;

  // A body that rests on a solver's skin stays there, or it would drop each time that it is
  // retaken.
  const Point& nearest = *std::ranges::min_element(
      pointsOf(contact), {}, [](const Point& point) { return point.row.value; });
  if (nearest.row.value > met.touchingGap && nearest.row.value < kNearGap &&
      world.state.contacts.contains(lowerFirst(met.ownCollider->id, met.otherCollider->id))) {
    const Vec3 before =
        group.step().startingFlight(*group[met.own].record).velocityAt(nearest.position) -
        group.step().startingFlight(*group[met.other].record).velocityAt(nearest.position);
    if (std::abs(dot(before, met.normal)) < kHeldRate) contact.skin = nearest.row.value;
  }
  for (Point& point : pointsOf(contact)) point.row.value -= contact.skin;
  contacts_.push_back(contact);
}

// B. Smith and others, "Reflections on simultaneous impact" (2012).
bool GroupContacts::deferRelays(Group& group) {
  const auto isHit = [&](const Contact& contact) {
    return contact.met->response.restitution > 0 &&
           std::ranges::any_of(pointsOf(contact), [&](const Point& point) {
             return point.row.value <= contact.met->touchingGap &&
                    -rateOf(group, *contact.met, point.row) >
                        group.world().settings.bounceThreshold;
           });
  };
  if (std::ranges::none_of(contacts_, isHit)) return false;
  return std::erase_if(contacts_, [&](const Contact& contact) {
           return contact.met->bounces && !isHit(contact);
         }) > 0;
}

void GroupContacts::addVelocityRows(Group& group, ExactSolver& solver, float seconds,
                                    std::span<const Acceleration> pulls, float liveliness) {
  constexpr float kMostSqueeze =
      10;  // times the impulse that would get the whole group out of the way
  const float fastest = group.fastest();
  rates_.clear();
  for (const Contact& contact : contacts_) {
    const Encounter& met = *contact.met;
    const BodyRecord& other = *group[met.other].record;
    const Vec3 pull =
        pulls[met.own].linear - (group.isMember(met.other) ? pulls[met.other].linear : Vec3{});
    const float unspent =
        dot(pull, met.normal) * (seconds - group.step().lead(group[met.own].id, other.id));
    const bool touches = met.gap - contact.skin <= met.touchingGap;
    const bool predicts = group[met.own].record->settings->ccd == CcdMode::Speculative;
    const std::size_t firstRow = solver.rowCount();
    float approach = 0;
    for (Point& point : pointsOf(contact)) {
      const float gap = point.row.value;
      const float rate = rateOf(group, met, point.row);
      const float bounce = bounceOf(group.world(), met, rate, unspent, liveliness);

      // A point that will bounce, or that may well miss, is left until it arrives.
      const bool waits = bounce > 0 || met.bounces ||
                         (met.guarded && !touches && !predicts && -rate * seconds > 2 * kNearGap);
      point.solved = ExactSolver::kNone;
      if (gap > met.touchingGap && waits) continue;

      // One that is leaving may be thrown back as fast, to bounce again. Stopping it would add
      // energy.
      const float rebound =
          met.response.restitution * std::max(rate - std::max(unspent, 0.0F), 0.0F);
      const float target =
          bounce > 0 ? bounce
                     : -std::max({(gap > met.touchingGap / 4 ? gap : 0) / seconds, rebound, 0.0F});
      ExactSolver::Row row = toContactRow(group, met, point.row, target);
      row.least = 0;
      row.likelySlack = rate > target && (rebound > fastest / 100 || gap > fastest * seconds);

      // Nothing can yield to a kinematic body that crushes it, short of shooting out sideways.
      if (!other.yields() && group[met.other].flight.moves()) {
        const float speed = sizeOf(group[met.other].flight.velocityAt(point.position));
        row.most = kMostSqueeze * group.mass() * (speed + fastest);
      }
      point.solved = solver.rowCount();
      solver.addRow(row);
      rates_.push_back({point.solved, rate - unspent,
                        target - static_cast<float>(row.target) - unspent,
                        bounce > 0 ? met.response.restitution : 0});
      approach = std::max(approach, target - rate);
    }
    if (solver.rowCount() > firstRow && met.response.friction > 0)
      addFriction(group, solver, met, pointsOf(contact), firstRow, approach);
  }
}

// Friction acts at the middle of the points, along and across the slip and about the normal.
void GroupContacts::addFriction(Group& group, ExactSolver& solver, const Encounter& met,
                                std::span<const Point> points, std::size_t firstRow,
                                float approach) {
  const std::size_t count = solver.rowCount() - firstRow;
  const auto meanOf = [&](auto valueOf) {
    decltype(valueOf(Vec3{})) sum{};
    for (const Point& point : points) {
      if (point.solved != ExactSolver::kNone) sum += valueOf(point.position);
    }
    return sum / static_cast<float>(count);
  };
  const Vec3 middle = points[0].position + meanOf([&](Vec3 at) { return at - points[0].position; });
  const float radius = meanOf([middle](Vec3 at) { return sizeOf(at - middle); });
  const auto addRow = [&](const jacobian::Row& row, float lever) {
    const float target = -dot(met.response.surfaceVelocity, row.linear);
    ExactSolver::Row made = toContactRow(group, met, row, target);
    made.firstLoad = firstRow;
    made.loads = count;
    made.friction = met.response.friction * lever;
    made.likelySlack = std::abs(rateOf(group, met, row) - target) * lever >
                       4 * met.response.friction * approach + 0.1F;
    rates_.push_back(
        {solver.rowCount(), rateOf(group, met, row) - target, -static_cast<float>(made.target), 0});
    solver.addRow(made);
  };

  const Vec3 slip = cross(met.normal, cross(group[met.own].flight.velocityAt(middle) -
                                                group[met.other].flight.velocityAt(middle) +
                                                met.response.surfaceVelocity,
                                            met.normal));
  const Vec3 along = sizeOf(slip) > 1e-4F ? normalized(slip) : acrossOf(met.normal);
  addRow(rowAt(group, met, middle, along), 1);
  if (group.world().dimension == Dimension::Two) return;
  addRow(rowAt(group, met, middle, cross(met.normal, along)), 1);
  if (radius > 0) addRow({{}, met.normal, met.normal}, radius);
}

// An impulse does work at the mean of the rates before and after it. With friction, a bounce at the
// full restitution can come out ahead: T. Kane, "A dynamics puzzle" (1984).
float GroupContacts::excessLiveliness(const ExactSolver& solver) const {
  constexpr float kUnnoticed = 0.002F;
  float work = 0;
  float workOfBounces = 0;
  for (const Rate& each : rates_) {
    const float impulse = solver.impulseOf(each.row);
    work += impulse * (each.before + solver.rateOf(each.row) + each.unsolved) / 2;
    workOfBounces -= impulse * each.restitution * each.before / 2;
  }
  return workOfBounces > 0 && work > kUnnoticed * workOfBounces ? work / workOfBounces : 0;
}

void GroupContacts::report(Group& group, const ExactSolver& solver, std::uint32_t moment,
                           HeldContacts& held, Vector<std::pair<BodyId, BodyId>>& pushed) {
  for (const Contact& contact : contacts_) {
    const Encounter& met = *contact.met;
    bool pushes = false;
    bool touches = false;
    reported_.clear();
    for (const Point& point : pointsOf(contact)) {
      const float impulse = point.solved != ExactSolver::kNone ? solver.impulseOf(point.solved) : 0;
      const float gap = point.row.value + contact.skin;
      pushes = pushes || impulse > 0;
      touches = touches || point.row.value <= slopOf(met);
      reported_.push_back(
          {point.position - met.normal * gap, point.position, met.normal, gap, impulse, met.piece});
    }
    const bool isReported = group[met.own].record->dynamic() || group[met.other].record->dynamic();
    if (isReported && (pushes || touches))
      held.add(met.otherCollider->id, met.ownCollider->id, moment, reported_);
    if (pushes && !group.isMember(met.other) && group[met.other].record->yields())
      pushed.emplace_back(group[met.own].id, group[met.other].id);
  }
}

void GroupContacts::drift(Group& group, float seconds) {
  for (const Contact& contact : contacts_) {
    for (Point& point : pointsOf(contact))
      point.row.value += rateOf(group, *contact.met, point.row) * seconds;
  }
}

bool GroupContacts::overlap() const {
  return std::ranges::any_of(contacts_, [this](const Contact& contact) {
    return std::ranges::any_of(
        std::span(points_).subspan(contact.first, contact.count),
        [&](const Point& point) { return point.row.value < -slopOf(*contact.met); });
  });
}

void GroupContacts::addPositionRows(Group& group, ExactSolver& solver) {
  constexpr float kShare = 0.5F;
  for (const Contact& contact : contacts_) {
    const Encounter& met = *contact.met;
    const float mostPush = std::min(met.thickness / 2, 2 * kNearGap);
    for (Point& point : pointsOf(contact)) {
      const float gap = point.row.value;
      const float push = std::clamp(kShare * (-gap - slopOf(met) / 2), 0.0F, mostPush);
      ExactSolver::Row row = toContactRow(group, met, point.row, gap > 0 ? -gap : push, false);
      row.least = 0;
      row.likelySlack = gap > met.touchingGap;
      point.solved = solver.rowCount();
      solver.addRow(row);
    }
  }
}

void GroupContacts::follow(const ExactSolver& solver, float share) {
  for (const Contact& contact : contacts_) {
    for (Point& point : pointsOf(contact)) point.row.value += share * solver.rateOf(point.solved);
  }
}

}  // namespace keel::detail
