// Builds a state from an image that may have come from anywhere.
//
// Descriptions go through the checks that they would meet in an add. What the core only ever
// derives is derived again, and the rest is held to what a step relies on.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/specs.hpp"
#include "kinds/fields/laws.hpp"
#include "kinds/joints/spec.hpp"
#include "snapshot/image.hpp"

namespace keel::detail {
namespace {

constexpr float kGreatestPush = 1e34F;
constexpr float kFinite = std::numeric_limits<float>::max();
constexpr float kFarthest = 1.01F * limits::kMaxDistance;  // a change of units rounds
constexpr float kGreatestAngle = 1e12F;

// Far more than a world can reach, and far from overflowing.
constexpr std::uint64_t kMostSerials = std::uint64_t{1} << (63 - kSlotBits);
constexpr std::uint64_t kMostSteps = std::uint64_t{1} << 62;
constexpr double kLatest = 1e15;

template <class T>
bool ascends(const std::vector<T>& items) {
  return std::adjacent_find(items.begin(), items.end(), std::greater_equal<>()) == items.end();
}

class Builder {
 public:
  Builder(const Image& image, World& world, Checker& check)
      : image_(image), world_(world), check_(check) {}

  std::optional<State> build() {
    const bool built = readGlobals() && readTables() && linkBodies() &&
                       readTable("characters", image_.characters, image_.characterIds,
                                 &Builder::readCharacter, state_.characters) &&
                       each("active", image_.active, &Builder::readActivity) &&
                       each("bodies", image_.bodies, &Builder::readSleep) &&
                       each("commands", image_.commands, &Builder::readCommand) &&
                       each("tickMoves", image_.tickMoves, &Builder::readStride) &&
                       each("edited", image_.edited, &Builder::readEdited) && readPairs();
    return built ? std::optional(std::move(state_)) : std::nullopt;
  }

  bool refusedCollider() const { return refusedCollider_; }

 private:
  bool rule(bool holds, Field field, const char* text) {
    return holds || check_.invalid(field, "{}", text);
  }

  template <class Item, class Read>
  bool each(const char* list, const std::vector<Item>& items, Read read) {
    for (std::size_t index = 0; index < items.size(); ++index) {
      const Checker::Scope scope(check_, {list, index});
      if (!std::invoke(read, *this, items[index])) return false;
    }
    return true;
  }

  bool readGlobals() {
    const std::vector<SerialSet::Word>& broken = image_.brokenJoints;
    state_.gravity = image_.siGravity;
    state_.gameGravity = image_.gravity;
    state_.origin = image_.origin;
    state_.stepCount = image_.stepCount;
    state_.time = image_.time;
    state_.lastDt = image_.lastDt;
    state_.geometryRevision = image_.geometryRevision;
    state_.brokenJoints.words = SharedArray<SerialSet::Word>(broken);
    state_.fallen = image_.fallen;
    state_.removedColliders = image_.removedColliders;
    return check_.linear("siGravity", image_.siGravity, limits::kMaxAcceleration) &&
           check_.linear("gravity", image_.gravity, limits::kMaxAcceleration, world_.si.length) &&
           rule(std::abs(image_.origin.x) + std::abs(image_.origin.y) + std::abs(image_.origin.z) <
                    kFinite,
                "origin", "is out of range") &&
           rule(image_.stepCount < kMostSteps, "stepCount", "is too high") &&
           rule(image_.time >= 0 && image_.time < kLatest, "time", "is out of range") &&
           (image_.lastDt == 0 ||
            check_.number("lastDt", image_.lastDt, {limits::kMinStep, limits::kMaxStep})) &&
           rule(std::ranges::is_sorted(broken, {}, &SerialSet::Word::index), "brokenJoints",
                "is out of order");
  }

  template <class Saved>
  bool checkIds(const char* list, const std::vector<Saved>& items, const IdCounters& counters) {
    std::vector<bool> taken(items.size() + counters.freeSlots.size());
    const auto take = [&taken](std::uint32_t slot) {
      if (slot >= taken.size() || taken[slot]) return false;
      taken[slot] = true;
      return true;
    };
    std::uint64_t last = 0;
    const auto follows = [&](const Saved& item) {
      return std::exchange(last, serialOf(item.id)) < serialOf(item.id) && take(slotOf(item.id));
    };
    return rule(taken.size() <= kMaxSlots && std::ranges::all_of(items, follows) &&
                    std::ranges::all_of(counters.freeSlots, take) && last <= counters.serial &&
                    counters.serial < kMostSerials,
                list, "has ids that no world could have issued");
  }

  template <class Saved, class Record>
  bool readTable(const char* list, const std::vector<Saved>& items, const IdCounters& counters,
                 bool (Builder::*read)(const Saved&, Record&), Table<Record>& table) {
    std::vector<Record> records;
    records.reserve(items.size());
    const auto readOne = [&](Builder& self, const Saved& item) {
      return (self.*read)(item, records.emplace_back(Record{.id = item.id}));
    };
    if (!checkIds(list, items, counters) || !each(list, items, readOne)) return false;
    table = Table<Record>(counters, std::move(records));
    return true;
  }

  // Each may refer to those before it.
  bool readTables() {
    const Image& from = image_;
    return checkRoom(from.bodies.size(), world_.capabilities.limits.maxBodies, "bodies", check_) &&
           readTable("materials", from.materials, from.materialIds, &Builder::readMaterial,
                     state_.materials) &&
           readTable("bodies", from.bodies, from.bodyIds, &Builder::readBody, state_.bodies) &&
           readTable("colliders", from.colliders, from.colliderIds, &Builder::readCollider,
                     state_.colliders) &&
           readTable("joints", from.joints, from.jointIds, &Builder::readJoint, state_.joints) &&
           readTable("fields", from.fields, from.fieldIds, &Builder::readField, state_.fields);
  }

  bool readMaterial(const SavedMaterial& saved, MaterialRecord& material) {
    material.desc = std::make_shared<const MaterialDesc>(saved.desc);
    return checkMaterial(world_, saved.desc, check_);
  }

  bool checkMotionOf(const SavedBody& saved) {
    const bool still = saved.siLinearVelocity == Vec3{} && saved.angularVelocity == Vec3{};
    return check_.linear("siPosition", saved.siPosition, kFarthest) &&
           check_.linear("position", saved.position, kFarthest, world_.si.length) &&
           check_.rotation("rotation", saved.rotation) &&
           check_.linear("siLinearVelocity", saved.siLinearVelocity, kFastest) &&
           check_.linear("linearVelocity", saved.linearVelocity, kFastest, world_.si.length) &&
           check_.angular("angularVelocity", saved.angularVelocity, kFastest) &&
           rule(still || saved.settings.type != BodyType::Static, {}, "is static, and moving");
  }

  bool checkMassOf(const MassProperties& mass) {
    using namespace limits;
    constexpr Range kMoment{kMinInertia, kMaxInertia};
    const Checker::Scope scope(check_, "massProperties");
    return check_.number("mass", mass.mass, {kMinMass, kMaxMass}) &&
           check_.linear("center", mass.center, 4 * kMaxSize) &&
           (check_.planar() ? check_.number("moments.z", mass.moments.z, kMoment) &&
                                  check_.angular("moments", mass.moments, kMaxInertia)
                            : check_.axes("moments", mass.moments, kMoment)) &&
           check_.rotation("axes", mass.axes);
  }

  bool readBody(const SavedBody& saved, BodyRecord& body) {
    body.settings = makeSettings(world_, saved.settings, check_);
    if (!body.settings || !checkMotionOf(saved)) return false;
    body.ignored = SharedArray<BodyId>(saved.ignoredBodies);
    body.name = SharedArray<char>(saved.name);
    body.userData = saved.userData;
    body.mass = shareMass(world_, saved.massProperties);
    body.rest = {{saved.siPosition, saved.rotation},
                 saved.siLinearVelocity,
                 saved.angularVelocity,
                 saved.position,
                 saved.linearVelocity};

    // In a world that has no sleep, the saved sleepers wake.
    body.asleep = saved.sleeping && maySleep(world_, saved.settings);
    body.reportedAsleep = saved.reportedSleeping;
    return (!body.dynamic() || checkMassOf(*body.mass)) &&
           rule(ascends(saved.ignoredBodies), "ignoredBodies", "is out of order");
  }

  bool readCollider(const SavedCollider& saved, ColliderRecord& collider) {
    const BodyRecord* body = require(state_.bodies, saved.body, check_, "body");
    const MaterialId material = saved.desc.material;
    if (body == nullptr ||
        (material && require(state_.materials, material, check_, "material") == nullptr)) {
      return false;
    }
    collider.body = saved.body;
    collider.userData = saved.desc.userData;
    collider.spec = prepareSpec(world_, saved.desc, check_);
    refusedCollider_ = !collider.spec;
    return collider.spec && checkFits(world_, *collider.spec, body->settings->type, check_);
  }

  bool readJoint(const SavedJoint& saved, JointRecord& joint) {
    if (!rule(saved.desc.frames.has_value(), "frames", "is omitted")) return false;
    joint.spec = makeJointSpec(world_, state_, saved.desc, check_);
    joint.nearAngle = saved.nearAngle;
    joint.nearLimit = saved.nearLimit;
    return joint.spec && check_.number("nearAngle", saved.nearAngle, within(kGreatestAngle)) &&
           check_.enumerator("nearLimit", saved.nearLimit, NearLimit::Max);
  }

  bool readField(const SavedField& saved, FieldRecord& field) {
    field.desc = std::make_shared<const FieldDesc>(saved.desc);
    field.editedFor = saved.editedFor;
    const auto* custom = saved.desc.law.as<CustomField>();
    if (custom != nullptr && !world_.fieldLaws.contains(custom->name)) {
      return check_.refuse(ErrorCode::Incompatible, "law",
                           "is \"{}\"; it must be given to registerFieldLaw first", custom->name);
    }
    return checkField(world_, saved.desc, check_);
  }

  // `links` are in ascending order of their second halves.
  template <class Member>
  void fillLists(std::vector<std::pair<BodyId, Member>> links,
                 SharedArray<Member> BodyRecord::*list) {
    std::ranges::stable_sort(links, {}, &std::pair<BodyId, Member>::first);
    std::vector<Member> members;
    for (std::size_t index = 0; index < links.size(); ++index) {
      members.push_back(links[index].second);
      if (index + 1 < links.size() && links[index + 1].first == links[index].first) continue;
      state_.bodies.edit(links[index].first).*list = SharedArray<Member>(members);
      members.clear();
    }
  }

  bool linkBodies() {
    std::vector<std::pair<BodyId, ColliderId>> colliders;
    colliders.reserve(image_.colliders.size());
    for (const SavedCollider& saved : image_.colliders)
      colliders.emplace_back(saved.body, saved.id);
    fillLists(std::move(colliders), &BodyRecord::colliders);

    std::vector<std::pair<BodyId, JointId>> joints;
    for (const SavedJoint& saved : image_.joints) {
      joints.emplace_back(saved.desc.bodyA, saved.id);
      if (saved.desc.bodyB) joints.emplace_back(saved.desc.bodyB, saved.id);
    }
    fillLists(std::move(joints), &BodyRecord::joints);
    return each("bodies", image_.bodies, &Builder::checkIgnored);
  }

  bool checkIgnored(const SavedBody& saved) {
    const auto isMutual = [&](BodyId id) {
      const BodyRecord* other = state_.bodies.find(id);
      return other != nullptr && id != saved.id && other->ignored.contains(saved.id);
    };
    return rule(std::ranges::all_of(saved.ignoredBodies, isMutual), "ignoredBodies",
                "names a body that does not name it back");
  }

  bool checkGroundState(const GroundState& groundState) {
    const Checker::Scope scope(check_, "groundState");
    return check_.linear("toPoint", groundState.toPoint, kFarthest) &&
           check_.linear("normal", groundState.normal, 2) &&
           check_.linear("velocity", groundState.velocity, kFinite) &&
           check_.linear("tread", groundState.tread, 2) &&
           check_.linear("anchor", groundState.anchor, kFarthest) &&
           rule(!groundState.ground || groundState.tread.y >= kMinGroundNormalUp, "tread",
                "does not face up");
  }

  bool readCharacter(const SavedCharacter& saved, CharacterRecord& character) {
    const BodyRecord* found = require(state_.bodies, saved.body, check_, "body");
    if (found == nullptr || !rule(!found->character && found->colliders.size() == 1, "body",
                                  "is another character's, or has not exactly one collider")) {
      return false;
    }
    BodyRecord& body = state_.bodies.edit(saved.body);
    body.character = saved.id;
    character = {saved.id, saved.body, makeCharacterSpec(world_, saved.desc, check_),
                 saved.groundState};
    return character.spec && checkGroundState(saved.groundState) &&
           rule(body.settings->type == BodyType::KinematicPosition &&
                    body.rest.pose.rotation == Quat{} &&
                    suits(*character.spec, colliderOf(state_, character).desc()),
                "body", "is not that of such a character");
  }

  bool readStride(const TickMove& tickMove) {
    const BodyRecord* body = require(state_.bodies, tickMove.id, check_, "id");
    if (body == nullptr || !rule(body->character && body->settings->enabled &&
                                     state_.tickMoves.find(tickMove.id) == nullptr,
                                 "id", "names no character that is enabled, or names one twice")) {
      return false;
    }
    state_.tickMoves.insert(tickMove);
    return check_.linear("start", tickMove.start, kFarthest) &&
           check_.linear("gameStart", tickMove.gameStart, kFarthest, world_.si.length) &&
           check_.linear("position", state_.motionOf(*body).gamePosition, kFarthest,
                         world_.si.length);
  }

  bool readActivity(const SavedActivity& saved) {
    if (require(state_.bodies, saved.id, check_, "id") == nullptr) return false;
    ActiveBody& entry = activate(state_, saved.id);
    entry.turned = saved.turned;
    entry.mustPublish = saved.mustPublish;
    entry.teleported = saved.teleported;
    return check_.number("turned", saved.turned, nonNegative(kFinite));
  }

  bool readSleep(const SavedBody& saved) {
    const BodyRecord& body = state_.bodies[saved.id];
    state_.sleepers += body.asleep ? 1 : 0;
    if (body.asleep != body.reportedAsleep) state_.sleepChanges.push_back(saved.id);
    setAwake(state_, saved.id, shouldBeAwake(body, state_.motionOf(body)));
    return true;
  }

  bool readCommand(const Command& command) {
    const BodyRecord* body = require(state_.bodies, command.id, check_, "id");
    if (body == nullptr ||
        !rule(body->settings->enabled && state_.commands.find(command.id) == nullptr, "id",
              "names a body that is disabled, or that has a command already")) {
      return false;
    }
    const bool pushes = command.force != Vec3{} || command.torque != Vec3{} ||
                        command.impulse != Vec3{} || command.angularImpulse != Vec3{};
    const bool tunes = command.tunes();
    const bool driven = body->settings->type == BodyType::KinematicPosition && !body->character;
    state_.commands.insert(command);
    return rule((body->dynamic() || !(pushes || tunes)) && (driven || !command.target), {},
                "does not suit its body's type") &&
           check_.linear("force", command.force, kGreatestPush) &&
           check_.angular("torque", command.torque, kGreatestPush) &&
           check_.linear("impulse", command.impulse, kGreatestPush) &&
           check_.angular("angularImpulse", command.angularImpulse, kGreatestPush) &&
           check_.enumerator("sleep", command.sleep, SleepCommand::Sleep) &&
           (!command.target ||
            check_.pose("target", *command.target, limits::kMaxCoordinate, world_.si.length));
  }

  bool readEdited(const ColliderId& id) {
    if (require(state_.colliders, id, check_, {}) == nullptr) return false;
    markEdited(state_, id);
    return true;
  }

  bool readPairs() {
    std::vector<ColliderId> removedColliders;
    removedColliders.reserve(image_.removedColliders.size());
    for (const Party& party : image_.removedColliders) removedColliders.push_back(party.collider);
    std::sort(removedColliders.begin(), removedColliders.end());
    const auto isKnown = [&](ColliderId id) {
      return id && (state_.colliders.find(id) != nullptr ||
                    std::ranges::binary_search(removedColliders, id));
    };
    const auto isTrigger = [&](Pair pair) {
      return pair.a != pair.b && isKnown(pair.a) && isKnown(pair.b);
    };
    const auto isContact = [&](Pair pair) { return pair.a < pair.b && isTrigger(pair); };
    constexpr const char* kRule = "is out of order, or names a collider that is not there";
    if (!rule(ascends(image_.contacts) && std::ranges::all_of(image_.contacts, isContact),
              "contacts", kRule) ||
        !rule(ascends(image_.triggers) && std::ranges::all_of(image_.triggers, isTrigger),
              "triggers", kRule)) {
      return false;
    }
    state_.contacts = PairSet(image_.contacts);
    state_.triggers = PairSet(image_.triggers);
    return true;
  }

  const Image& image_;
  World& world_;
  Checker& check_;
  State state_;
  bool refusedCollider_{};
};

}  // namespace

std::optional<State> stateFrom(const Image& image, World& world, Checker& check) {
  Checker contents(check.call(), world.dimension);
  Builder builder(image, world, contents);
  std::optional<State> state = builder.build();
  if (state) return state;

  // Another solver may well have taken a shape that is too fine for this one.
  const bool sameAdapter = image.options.adapter == world.configuration->adapter;

  ErrorCode code = contents.error().code;
  if (code == ErrorCode::InvalidArgument || code == ErrorCode::StaleHandle) {
    code =
        !sameAdapter && builder.refusedCollider() ? ErrorCode::Unsupported : ErrorCode::CorruptData;
  }
  check.refuseAs({code, contents.error().message});
  return {};
}

}  // namespace keel::detail
