#include "retake/group_sleep.hpp"

#include <algorithm>

#include "contacts/sleep.hpp"

namespace keel::detail {

bool hasRested(SolvedStep& step, BodyId body) {
  World& world = step.world();
  const BodyRecord& record = world.state.bodies[body];
  const BodyMotion* end = step.endOf(body);
  if (record.controller || (end != nullptr && end->sleeping)) return true;
  const SettlingBody* rest = world.state.otherKinds.edit<Settling>().find(body);
  return record.settings->canSleep && rest != nullptr &&
         (rest->chatter.found ||
          rest->restSeconds > std::max(world.settings.sleepSeconds, world.state.lastDt));
}

bool isAboutToSleep(SolvedStep& step, BodyId body, const BodyMotion* end) {
  const World& world = step.world();
  return world.state.bodies[body].dynamic() && end != nullptr && !end->sleeping &&
         hasRested(step, body) && isSlow(world.settings, end->linearVelocity, end->angularVelocity);
}

bool isReadyToSleep(SolvedStep& step, Group& group) {
  const SolverSettings& settings = step.world().settings;
  return settings.sleepEnabled && std::ranges::all_of(group.all(), [&](const Participant& body) {
           if (!group.isMember(body.id)) return body.record->dynamic() || !body.flight.moves();
           return isSlow(settings, body.flight.linear, body.flight.angular) &&
                  hasRested(step, body.id);
         });
}

}  // namespace keel::detail
