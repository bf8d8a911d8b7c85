#include "kinds/colliders/body_mass.hpp"

#include <algorithm>

#include "core/activity.hpp"
#include "core/surfaces.hpp"
#include "core/warnings.hpp"

namespace keel::detail {
namespace {

bool sameMass(const MassProperties& a, const MassProperties& b) {
  using Bits = std::array<std::uint32_t, sizeof(MassProperties) / sizeof(float)>;
  return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

bool canMove(const MassProperties& mass) {
  return mass.mass >= limits::kMinMass && mass.mass <= limits::kMaxMass;
}

AuthoredMass authoredMass(const World& world, const BodySettings& settings) {
  AuthoredMass authored{.inertia = settings.inertia};
  if (settings.mass) authored.mass = *settings.mass * world.si.mass;
  if (settings.centerOfMass) {
    authored.center = flatLinear(*settings.centerOfMass, world.dimension) * world.si.length;
  }
  if (authored.inertia) {
    for (auto& row : authored.inertia->m) {
      for (float& element : row) element *= world.si.torque;
    }
  }
  return authored;
}

// Solvers anchor a joint relative to the centre of mass.
void reattach(World& world, Checker& check, BodyId body) {
  announce(world, check, body, BodyChange::Detaching);
  announce(world, check, body, BodyChange::Attaching);
}

}  // namespace

MassTally::MassTally(World& world) : world_(world) { world_.scratch.massParts.clear(); }

void MassTally::add(const ColliderSpec& spec) {
  if (spec.desc.sensor || isHollow(spec.desc.shape.type())) return;
  world_.scratch.massParts.push_back(
      {&spec.shape.solver, spec.offset, densityOf(world_, spec.desc)});
}

void MassTally::addAll(const BodyRecord& body) {
  for (const ColliderId id : body.colliders) add(*world_.state.colliders[id].spec);
}

MassProperties MassTally::total(const BodySettings& settings) const {
  MassProperties mass =
      deriveMass(world_.scratch.massParts, authoredMass(world_, settings), world_.dimension);
  if (mass.mass == 0) return mass;
  const auto bounded = [](float moment) {
    return std::clamp(moment, limits::kMinInertia, limits::kMaxInertia);
  };
  mass.moments =
      flatAngular({bounded(mass.moments.x), bounded(mass.moments.y), bounded(mass.moments.z)},
                  world_.dimension);
  return mass;
}

MassProperties derivedMass(World& world, const BodyRecord& body, const BodySettings& settings) {
  MassTally tally(world);
  tally.addAll(body);
  return tally.total(settings);
}

SharedValue<MassProperties> shareMass(World& world, const MassProperties& mass) {
  auto& recent = world.recentMasses;
  const auto known =
      std::ranges::find_if(recent, [&mass](const auto& other) { return sameMass(*other, mass); });
  if (known != recent.end()) return *known;
  std::shift_right(recent.begin(), recent.end(), 1);
  return recent.front() = SharedValue(mass);
}

bool checkMass(const World& world, const BodySettings& settings, const MassProperties& mass,
               Checker& check) {
  if (settings.type != BodyType::Dynamic || canMove(mass)) return true;
  if (mass.mass == 0) {
    return check.invalid("mass",
                         "is omitted, and there is no solid collider with a density to derive it "
                         "from; a dynamic body must have one");
  }
  return check.invalid("mass", "comes to {:g} from the colliders; it must be from {:g} to {:g}",
                       mass.mass / world.si.mass, limits::kMinMass / world.si.mass,
                       limits::kMaxMass / world.si.mass);
}

MassProperties usableMass(const BodyRecord& body, const BodySettings& settings,
                          const MassProperties& mass) {
  return settings.type == BodyType::Dynamic && !canMove(mass) ? *body.mass : mass;
}

bool storeMass(World& world, Checker& call, BodyId body, const MassProperties& derived) {
  const BodyRecord& record = world.state.bodies[body];
  const MassProperties mass = usableMass(record, *record.settings, derived);
  if (mass != derived && world.diagnostics.first(body, "no mass")) {
    warn(
        world, call, ErrorCode::InvalidState, "mass",
        fmt::format("can no longer be derived from the colliders, so the body keeps its last, {:g}",
                    mass.mass / world.si.mass));
  }
  const bool changed = mass != *record.mass;
  if (changed) world.state.bodies.edit(body).mass = shareMass(world, mass);
  refreshActive(world.state, body);
  return changed;
}

void adoptMass(World& world, Checker& check, BodyId body, const MassProperties& derived) {
  const MassProperties old = *world.state.bodies[body].mass;
  storeMass(world, check, body, derived);
  const BodyRecord& record = world.state.bodies[body];
  if (record.dynamic() && world.hooks->isAttachedByMass(world.state, record, old))
    reattach(world, check, body);
}

bool tuneMass(World& world, Checker& call, BodyId body, const MassProperties& derived,
              const char* field) {
  const MassProperties old = *world.state.bodies[body].mass;
  if (!storeMass(world, call, body, derived)) return false;
  const BodyRecord& record = world.state.bodies[body];
  if (!record.dynamic() || !record.settings->enabled) return true;

  if (world.tuning == nullptr) {
    warnNotLive(world, call, field);
  } else if (!world.hooks->isAttachedByMass(world.state, record, old)) {
    commandFor(world.state, body).writeMass = true;
  } else {
    // The mass is sent at once, because a solver's saved state may be relative to the centre.
    world.tuning->setMassProperties(body, *record.mass);
    reattach(world, call, body);
  }
  return true;
}

}  // namespace keel::detail
