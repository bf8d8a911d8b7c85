// What each kind of expectation looks at, and how it and its findings are put in words.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "modules/io/script/script_data.hpp"
#include "modules/io/wording.hpp"

namespace keel::io::detail::script {
namespace {

std::string pointText(const PhysicsWorld& world, Vec3 point) {
  return world.options().dimension == Dimension::Two
             ? fmt::format("({:g}, {:g})", point.x, point.y)
             : fmt::format("({:g}, {:g}, {:g})", point.x, point.y, point.z);
}

std::string rangeText(Between between) {
  if (std::isinf(between.min)) return fmt::format("at most {:g}", between.max);
  if (std::isinf(between.max)) return fmt::format("at least {:g}", between.min);
  return fmt::format("{:g} to {:g}", between.min, between.max);
}

template <class Object>
std::string nameOr(const std::optional<Object>& object, const char* any) {
  return object ? quote(object->name) : any;
}

template <class Object, class Id>
bool matches(const std::optional<Object>& wanted, Id id) {
  return !wanted || wanted->id == id;
}

float gapTo(Between between, float value) {
  return std::max({between.min - value, value - between.max, 0.0F});
}

struct Wording {
  std::string operator()(const InBoxCheck& box) const {
    return fmt::format("{} is in the box from {} to {}", quote(box.body.name),
                       pointText(world, box.min), pointText(world, box.max));
  }
  std::string operator()(const SpeedCheck& speed) const {
    return fmt::format("{} has a speed of {}", quote(speed.body.name), rangeText(speed.between));
  }
  std::string operator()(const JointPositionCheck& position) const {
    return fmt::format("{} has a position of {}", quote(position.joint.name),
                       rangeText(position.between));
  }
  std::string operator()(const AsleepCheck& asleep) const {
    return nameOr(asleep.body, "every dynamic body") + " is asleep";
  }
  std::string operator()(const GroundedCheck& grounded) const {
    return quote(grounded.character.name) + " stands on " + nameOr(grounded.on, "the ground");
  }
  std::string operator()(const EntersCheck& enters) const {
    return nameOr(enters.body, "something") + " enters " + quote(enters.sensor.name);
  }
  std::string operator()(const HitsCheck& hits) const {
    return quote(hits.body.name) + " hits " + nameOr(hits.other, "something");
  }
  std::string operator()(const BreaksCheck& breaks) const {
    return nameOr(breaks.joint, "a joint") + " breaks";
  }
  std::string operator()(const FallsCheck& falls) const {
    return nameOr(falls.body, "a body") + " falls out of the world";
  }

  const PhysicsWorld& world;
};

class Observer {
 public:
  Observer(const ScriptData& data, const PhysicsWorld& world, std::string* found)
      : data_(data), world_(world), found_(found) {}

  Sighting operator()(const InBoxCheck& box) const {
    if (!isThere(box.body.id)) return gone(box.body.name);
    const Vec3 at = world_.body(box.body.id).position();
    const Vec3 gap{gapTo({box.min.x, box.max.x}, at.x), gapTo({box.min.y, box.max.y}, at.y),
                   gapTo({box.min.z, box.max.z}, at.z)};
    return say({gap == Vec3{}, length(gap)}, [&] { return whereIs(box.body.id); });
  }

  Sighting operator()(const SpeedCheck& speed) const {
    if (!isThere(speed.body.id)) return gone(speed.body.name);
    return measured("speed", length(world_.body(speed.body.id).linearVelocity()), speed.between);
  }

  Sighting operator()(const JointPositionCheck& position) const {
    const JointView joint = world_.joint(position.joint.id);
    return joint.valid() ? measured("position", joint.position(), position.between)
                         : gone(position.joint.name);
  }

  Sighting operator()(const AsleepCheck& asleep) const {
    if (asleep.body && !isThere(asleep.body->id)) return gone(asleep.body->name);
    if (asleep.body && !world_.body(asleep.body->id).enabled())
      return say({}, [&] { return quote(asleep.body->name) + " was disabled"; });
    for (const MovedBody& moved : world_.movedBodies()) {
      const RigidBodyView body = world_.body(moved.body);
      if (!matches(asleep.body, moved.body) || !body.valid() || body.type() != BodyType::Dynamic ||
          body.sleeping())
        continue;
      return say({}, [&] {
        return fmt::format("{} was awake, with a speed of {:g}", labelOf(moved.body),
                           length(body.linearVelocity()));
      });
    }
    return say({true}, [&] { return nameOr(asleep.body, "every dynamic body") + " was asleep"; });
  }

  Sighting operator()(const GroundedCheck& grounded) const {
    if (!isThere(grounded.character.id)) return gone(grounded.character.name);
    const std::optional<Ground> ground = world_.character(grounded.character.id).ground();
    return say({ground && matches(grounded.on, ground->on.body)}, [&] {
      return whereIs(grounded.character.id) +
             (ground ? ", on " + labelOf(ground->on.body) : ", in the air");
    });
  }

  Sighting operator()(const EntersCheck& enters) const {
    for (const TriggerEnter& event : world_.events<TriggerEnter>()) {
      if (event.sensor.body == enters.sensor.id && matches(enters.body, event.other.body))
        return say({true}, [&] { return labelOf(event.other.body) + " entered it"; });
    }
    return notYet(enters.body);
  }

  // The solver has no contacts between a character and what is not dynamic. The ground that it
  // walks on counts only if it is named.
  Sighting operator()(const HitsCheck& hits) const {
    BodyId hit;
    const auto consider = [&](BodyId a, BodyId b) {
      if (a == hits.body.id && matches(hits.other, b)) hit = b;
      if (b == hits.body.id && matches(hits.other, a)) hit = a;
    };
    for (const auto& event : world_.events<CollisionStart>()) consider(event.a.body, event.b.body);
    for (const auto& entry : data_.walkers) {
      const BodyId id = entry.first;
      for (const BodyId met : entry.second.ranInto) consider(id, met);
      for (const BodyId met : entry.second.cameDownOn) {
        if (hits.other || hits.body.id != id) consider(id, met);
      }
      for (const MovedBody& moved : world_.movedBodies()) {
        if ((hits.body.id == id || hits.body.id == moved.body) &&
            pressesOn(moved.body, id, entry.second))
          consider(id, moved.body);
      }
    }
    if (!hit) return notYet(std::optional(hits.body));
    return say({true}, [&] { return whereIs(hits.body.id) + " and hit " + labelOf(hit); });
  }

  Sighting operator()(const BreaksCheck& breaks) const {
    for (const JointBreak& event : world_.events<JointBreak>()) {
      if (!matches(breaks.joint, event.joint)) continue;
      return say({true}, [&] {
        const auto name = data_.jointNames.find(event.joint);
        return fmt::format("{} broke, under a force of {:.4g} and a torque of {:.4g}",
                           label(name != data_.jointNames.end() ? name->second : "", event.joint),
                           event.force, event.torque);
      });
    }
    return notYet({});
  }

  Sighting operator()(const FallsCheck& falls) const {
    for (const FellOutOfWorld& event : world_.events<FellOutOfWorld>()) {
      if (matches(falls.body, event.body)) return say({true}, [&] { return whereIs(event.body); });
    }
    return notYet(falls.body);
  }

 private:
  // Words cost far more than a look, so they are made only on request.
  template <class Words>
  Sighting say(Sighting sighting, const Words& words) const {
    if (found_ != nullptr) *found_ = words();
    return sighting;
  }

  // Whether a kinematic body, other than its ground, has come up to the character's skin.
  bool pressesOn(BodyId id, BodyId character, const Walker& walker) const {
    constexpr float kSlack = 1.05F;
    const RigidBodyView body = world_.body(id);
    if (!body.valid() || !isThere(character) || !world_.body(character).enabled() ||
        body.type() == BodyType::Dynamic || world_.character(id).valid() ||
        std::ranges::count(walker.cameDownOn, id) > 0 ||
        std::ranges::count(body.ignoredBodies(), character) > 0)
      return false;
    const ColliderId own = world_.body(character).colliders().front();
    const Filter filter = world_.collider(own).desc().filter;
    return std::ranges::any_of(body.colliders(), [&](ColliderId each) {
      const ColliderDesc desc = world_.collider(each).desc();
      if (desc.sensor || desc.oneWay || (desc.filter.groups & filter.mask) == 0 ||
          (desc.filter.mask & filter.groups) == 0)
        return false;
      const Result<Distance> gap = world_.distance(own, each);
      return gap && gap->distance < kSlack * walker.skin;
    });
  }

  Sighting measured(const char* what, float value, Between between) const {
    const float gap = gapTo(between, value);
    return say({gap == 0, gap}, [&] { return fmt::format("its {} was {:g}", what, value); });
  }

  Sighting gone(const std::string& name) const {
    return say({}, [&] { return quote(name) + " was gone"; });
  }

  template <Role Is = Role::Body>
  Sighting notYet(const std::optional<Named<Is>>& body) const {
    return say({}, [&] {
      std::string words = "it had not happened";
      if (!body) return words;
      return words + ", and " +
             (isThere(body->id) ? whereIs(body->id) : quote(body->name) + " was gone");
    });
  }

  bool isThere(BodyId id) const { return world_.body(id).valid(); }

  template <class Id>
  static std::string label(std::string_view name, Id id) {
    return name.empty() ? fmt::format("#{}", serialOf(id)) : quote(name);
  }

  std::string labelOf(BodyId id) const {
    return label(isThere(id) ? world_.body(id).name() : "", id);
  }

  std::string whereIs(BodyId id) const {
    return labelOf(id) +
           (isThere(id) ? " was at " + pointText(world_, world_.body(id).position()) : " was gone");
  }

  const ScriptData& data_;
  const PhysicsWorld& world_;
  std::string* found_;
};

}  // namespace

Sighting observe(const Expectation& expectation, const ScriptData& data, const PhysicsWorld& world,
                 std::string* found) {
  return std::visit(Observer(data, world, found), expectation);
}

std::string wordsFor(const Expectation& expectation, const PhysicsWorld& world) {
  return std::visit(Wording{world}, expectation);
}

}  // namespace keel::io::detail::script
