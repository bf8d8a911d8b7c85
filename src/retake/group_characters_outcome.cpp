// Reads from a solved group what it has done to each character: what pressed on it, and what
// velocity it keeps.
#include <algorithm>
#include <cmath>

#include "kinds/characters/riding.hpp"
#include "retake/group_characters.hpp"

namespace keel::detail {
namespace {

// Light ground that springs back or drops away more slowly than this keeps a character on it.
constexpr float kSpringSpeed = 1;

}  // namespace

// A free body can give a character no more than the momentum that it loses itself.
bool GroupCharacters::isBorneBy(Group& group, const Member& member, BodyId body,
                                const ContactPoint& point, Vec3 impulse) {
  const CharacterSpec& spec = *member.record->spec;
  const BodyRecord& record = group.world().state.bodies[body];
  const Vec3 normal = normalized(impulse);
  if (!record.dynamic() || member.up.heightOf(normal) < spec.minGroundNormalUp) return false;
  const Flight flight = group[group.meet(body)].flight;
  if (dot(group[member.index].flight.linear - flight.velocityAt(point.pointOnA), normal) >
      kShovingSpeed)
    return false;
  if (!isLightFor(spec, record)) return true;
  const Vec3 gained = flight.linear - group.step().startOf(body).linearVelocity -
                      group.world().state.gravity * group.step().secondsLeft();
  return bears(group, member, impulse + gained * record.mass->mass);
}

bool GroupCharacters::bears(Group& group, const Member& member, Vec3 impulse) {
  constexpr float kLeastShare = 0.1F;  // of its weight
  const float weight =
      -member.up.heightOf(group.world().state.gravity) * member.record->spec->mass.mass;
  return weight > 0 &&
         member.up.heightOf(impulse) > kLeastShare * weight * group.step().secondsLeft();
}

void GroupCharacters::feel(Group& group, const HeldContacts& contacts, Member& member,
                           Shove& shove) {
  const State& state = group.world().state;
  float hardest = 0;
  for (const HeldContacts::Contact& contact : contacts.contacts()) {
    const bool isA = state.colliders[contact.pair.a].body == shove.id;
    if (!isA && state.colliders[contact.pair.b].body != shove.id) continue;
    const ColliderId other = isA ? contact.pair.b : contact.pair.a;
    Vec3 impulse;
    for (const ContactPoint& point : contacts.pointsOf(contact))
      impulse += point.normal * (isA ? -point.impulse : point.impulse);
    member.pressure.add(impulse);
    if (!member.stands && impulse != Vec3{} &&
        isBorneBy(group, member, state.colliders[other].body, contacts.pointsOf(contact).front(),
                  impulse))
      member.isCaught = true;
    if (sizeOf(impulse) <= hardest) continue;
    hardest = sizeOf(impulse);
    shove.by = other;
  }
  if (hardest > 0)
    shove.squeeze += std::max(member.pressure.total - sizeOf(member.pressure.net), 0.0F) / 2;
}

// Divides the character's own velocity into what it shares with the body under it, and knockback.
// Ground that it rides has a share too, but its next move adds that again.
void GroupCharacters::divideVelocity(Group& group, const Member& member, Shove& shove) {
  const Up up = member.up;
  const Vec3 slip = slipOf(group, member);
  const bool isLight =
      member.ground != Group::kWorld && !rides(*member.record->spec, *group[member.ground].record);
  const Vec3 own = isLight ? group[member.index].flight.linear - member.stride : slip;
  const float liftOff = std::min(up.heightOf(slip), dot(slip, member.plane));
  const bool isHeldUp =
      member.stands &&
      (isLight ? liftOff < kSpringSpeed && (std::abs(up.heightOf(own)) < kSpringSpeed ||
                                            bears(group, member, member.pressure.net))
               : liftOff < 10 * kStill);
  Vec3 across = up.horizontal(own);
  Vec3 rise = own - across;
  Vec3 carried;
  if (isHeldUp && isLight) {
    const Vec3 under = own - slip;
    const Vec3 way = normalized(up.horizontal(under));
    carried = member.holds
                  ? across
                  : way * std::clamp(dot(across, way), 0.0F, std::max(dot(under, way), 0.0F));
    across -= carried;
    carried += up.axis * up.heightOf(under);
  } else if (member.isCaught) {
    // Its next move must come down on that body, so the game's velocity is handed over too.
    carried = rise + up.axis * up.heightOf(member.stride);
    rise -= carried;
  }
  const auto kept = [&](Vec3 velocity) {
    return atMost(flatLinear(velocity, group.world().dimension), limits::kMaxSpeed / 2);
  };
  shove.knockback = kept((sizeOf(across) > kStill ? across : Vec3{}) + (isHeldUp ? Vec3{} : rise));
  shove.carried = sizeOf(carried) > kStill ? kept(carried) : Vec3{};
}

std::span<const Shove> GroupCharacters::finish(Group& group, const HeldContacts& contacts) {
  shoves_.clear();
  for (Member& member : members_) {
    const BodyId id = member.record->body;
    const Shove* earlier = shovesOf(group.step().world()).find(id);
    Shove& shove = shoves_.emplace_back(earlier != nullptr ? *earlier : Shove{id});
    shove.shift = shiftOf(group, member);
    shove.change = group[member.index].flight.linear - member.drive;
    feel(group, contacts, member, shove);
    divideVelocity(group, member, shove);
  }
  return shoves_;
}

}  // namespace keel::detail
