#include "programs/cli/event_list.hpp"

#include <algorithm>

#include "programs/cli/json_text.hpp"

namespace keel::cli {
namespace {

class EventWriter {
 public:
  EventWriter(const PhysicsWorld& world, const Names& names, std::vector<std::string>& out)
      : world_(world), names_(names), out_(out) {}

  template <class Event>
  void list(const char* type) {
    for (const Event& event : world_.events<Event>()) {
      out_.push_back(
          fmt::format(R"("step": {}, "type": "{}", {})", world_.stepCount(), type, keysOf(event)));
    }
  }

 private:
  // One with no name goes by its place, as in the summary.
  template <class Id>
  static std::string named(std::string_view name, Id id) {
    return name.empty() ? fmt::format("\"#{}\"", serialOf(id)) : toJson(name);
  }

  template <class Id>
  static std::string named(const std::map<Id, std::string>& names, Id id) {
    const auto found = names.find(id);
    return named(found != names.end() ? std::string_view(found->second) : "", id);
  }

  std::string nameOf(BodyId id) const { return named(names_.bodies, id); }

  template <class Event>
  std::string keysOf(const Event& event) const {
    if constexpr (requires { event.a; }) {
      std::string keys =
          fmt::format(R"("a": {}, "b": {})", nameOf(event.a.body), nameOf(event.b.body));
      if constexpr (requires { event.contact; }) {
        keys += fmt::format(R"(, "point": {}, "normal": {}, "impulse": {})",
                            toJson(event.contact.pointOnA), toJson(event.contact.normal),
                            length(event.totalImpulse));
      }
      return keys;
    } else if constexpr (requires { event.sensor; }) {
      return fmt::format(R"("sensor": {}, "body": {})", nameOf(event.sensor.body),
                         nameOf(event.other.body));
    } else if constexpr (requires { event.joint; }) {
      return fmt::format(R"("joint": {}, "force": {}, "torque": {})",
                         named(names_.joints, event.joint), event.force, event.torque);
    } else {
      std::string keys = R"("body": )" + nameOf(event.body);
      if constexpr (requires { event.by; }) keys += R"(, "by": )" + nameOf(event.by.body);
      if constexpr (requires { event.water; }) {
        const ForceFieldView water = world_.field(event.water);
        keys += R"(, "water": )" + named(water.valid() ? water.desc().name : "", event.water);
      }
      return keys;
    }
  }

  const PhysicsWorld& world_;
  const Names& names_;
  std::vector<std::string>& out_;
};

}  // namespace

void Names::learnJoints(const PhysicsWorld& world) {
  const std::vector<JointId> all = world.joints();
  const auto newer =
      joints.empty() ? all.begin() : std::ranges::upper_bound(all, joints.rbegin()->first);
  for (auto id = newer; id != all.end(); ++id) joints[*id] = world.joint(*id).desc().name;
}

void Names::learnBodies(const PhysicsWorld& world) {
  std::vector<BodyId> newer;
  world.bodiesAfter(bodies.empty() ? BodyId{} : bodies.rbegin()->first, newer);
  for (const BodyId id : newer) bodies[id] = world.body(id).name();
}

void listEvents(const PhysicsWorld& world, const Names& names, std::vector<std::string>& out) {
  EventWriter writer(world, names, out);
  writer.list<CollisionEnd>("collision-end");
  writer.list<TriggerExit>("trigger-exit");
  writer.list<CollisionStart>("collision-start");
  writer.list<TriggerEnter>("trigger-enter");
  writer.list<BodyWake>("body-wake");
  writer.list<BodySleep>("body-sleep");
  writer.list<JointBreak>("joint-break");
  writer.list<FellOutOfWorld>("fell-out-of-world");
  writer.list<Crushed>("crushed");
  writer.list<WaterExit>("water-exit");
  writer.list<WaterEnter>("water-enter");
}

}  // namespace keel::cli
