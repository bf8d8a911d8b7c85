// Reads a script, and refuses whatever could not be played or met in this world.
#include <algorithm>
#include <cmath>
#include <map>

#include "modules/io/script/script_data.hpp"
#include "modules/io/table_reader.hpp"

namespace keel::io::detail::script {
namespace {

// The objects of one role, as bits of their ids.
using Names = std::multimap<std::string, std::uint64_t>;

constexpr std::array kRoleNames{"body",      "dynamic body", "solid body", "body with a sensor",
                                "character", "vehicle",      "joint"};

bool hasRole(const PhysicsWorld& world, BodyId id, Role role) {
  const auto senses = [&world](ColliderId each) { return world.collider(each).desc().sensor; };
  if (role == Role::DynamicBody) return world.body(id).type() == BodyType::Dynamic;
  if (role == Role::Solid) return !std::ranges::all_of(world.body(id).colliders(), senses);
  if (role == Role::Sensor) return std::ranges::any_of(world.body(id).colliders(), senses);
  if (role == Role::Character) return world.character(id).valid();
  return role != Role::Vehicle || world.vehicle(id).valid();
}

// A vehicle goes by its own name or by that of its chassis.
Names namesOf(const PhysicsWorld& world, Role role) {
  Names names;
  if (role == Role::Joint) {
    for (const JointId id : world.joints()) names.emplace(world.joint(id).desc().name, id.bits());
  } else {
    for (const BodyId id : world.bodies()) {
      if (!hasRole(world, id, role)) continue;
      const std::string_view name = world.body(id).name();
      names.emplace(name, id.bits());
      if (role == Role::Vehicle && world.vehicle(id).desc().name != name)
        names.emplace(world.vehicle(id).desc().name, id.bits());
    }
  }
  names.erase("");
  return names;
}

class ScriptReader : public TableReader<ScriptReader> {
 public:
  ScriptReader(const JsonDocument& document, const PhysicsWorld& world)
      : TableReader(document, "script"), world_(world) {
    dimension_ = world.options().dimension;
  }

  Result<ScriptFile> readFile() {
    ScriptFile file;
    const JsonValue& root = document_.root();
    if (!readVersion(root) || !read(root, file)) return error_;
    if (const int last = lastNamedStep(file); file.steps && *file.steps < last) {
      mustBe(*document_.find(root, "steps"),
             fmt::format("at least {}, the last step that the script names", last));
      return error_;
    }
    return file;
  }

 private:
  friend TableReader;
  using TableReader::read;

  // The world would check a value only in the step that uses it.
  bool accepts(const JsonValue& value, const RowInfo& row) {
    if (!row.range || !value.isNumber() ||
        (value.number() >= row.range->low && value.number() <= row.range->high))
      return true;
    return mustBe(value,
                  std::isinf(row.range->high)
                      ? fmt::format("{:.0f} or more", row.range->low)
                      : fmt::format("from {:.0f} to {:.0f}", row.range->low, row.range->high));
  }

  template <Role Is>
  bool read(const JsonValue& value, Named<Is>& out) {
    if (!read(value, out.name)) return false;
    const std::optional<std::uint64_t> bits = lookUp(value, out.name, Is);
    out.id = decltype(out.id)::fromBits(bits.value_or(0));
    return bits.has_value();
  }

  std::optional<std::uint64_t> lookUp(const JsonValue& value, const std::string& name, Role role) {
    if (!names_.contains(role)) names_[role] = namesOf(world_, role);
    const Names& names = names_[role];
    const std::size_t count = names.count(name);
    if (count == 1) return names.find(name)->second;

    const char* what = kRoleNames.at(static_cast<std::size_t>(role));
    std::vector<std::string_view> known;
    for (const auto& entry : names) known.emplace_back(entry.first);
    std::string why = fmt::format("no {} has a name", what);
    if (count > 1) {
      why = fmt::format("it must name one {}, and {} have that name", what, count);
    } else if (!known.empty()) {
      why = fmt::format("no {} has that name, and the nearest is {}", what,
                        quote(nearest(name, known)));
    }
    fail(value, document_.pathTo(value), fmt::format("is {}; {}", quote(name), why));
    return std::nullopt;
  }

  // Values are read in the order of the text.
  std::size_t lineOf(const JsonValue& value) {
    line_ += document_.linesBetween(std::exchange(lineOffset_, value.offset), value.offset);
    return line_;
  }

  bool read(const JsonValue& value, Action& out) {
    const auto finish = [&](auto& action) {
      action.cue.line = lineOf(value);
      return this->isSound(value, action);
    };
    return readAlternative(value, out) && std::visit(finish, out);
  }

  bool read(const JsonValue& value, Expectation& out) {
    if (++expectations_ > Script::kMaxExpectations) {
      return fail(value, "",
                  fmt::format("passes the limit of {} expectations", Script::kMaxExpectations),
                  ErrorCode::LimitExceeded);
    }
    const auto finish = [&]<class Check>(Check& check) {
      if (EventCheck<Check> && check.claim.when == When::Always)
        return refuse(value, "when", R"("sometime" or "never", for an event)");
      return settle(value, check.claim) && this->isSound(value, check);
    };
    return readAlternative(value, out) && std::visit(finish, out);
  }

  bool settle(const JsonValue& value, Claim& claim) {
    claim.line = lineOf(value);
    if (claim.at && (claim.from || claim.by))
      return refuse(value, "at", R"(left out where there is "from" or "by")");
    if (claim.at) claim.from = claim.by = claim.at;
    return !claim.from || !claim.by || *claim.from <= *claim.by ||
           refuse(value, "by", R"(no earlier than "from")");
  }

  bool refuse(const JsonValue& object, std::string_view key, std::string_view expected) {
    return mustBe(*document_.find(object, key), expected);
  }

  bool lacks(const JsonValue& object, std::string_view keys) {
    return fail(object, document_.pathTo(object), fmt::format("needs {}", keys));
  }

  bool isSound(const JsonValue& /*value*/, const auto& /*part*/) { return true; }

  bool isSound(const JsonValue& value, const WalkAction& walk) {
    constexpr float kLevel = 1e-3F;
    const float rise = dot(walk.velocity, world_.character(walk.character.id).up());
    return !walks(world_, walk.character.id) || std::abs(rise) <= kLevel * length(walk.velocity) ||
           refuse(value, "velocity", "level, since only a jump and gravity move it up and down");
  }

  bool isSound(const JsonValue& value, const JumpAction& jump) {
    return walks(world_, jump.character.id) ||
           refuse(value, "character", "one that is not top-down");
  }

  bool isSound(const JsonValue& value, const ImpulseAction& /*impulse*/) {
    return document_.find(value, "impulse") != nullptr ||
           document_.find(value, "angularImpulse") != nullptr ||
           lacks(value, R"("impulse" or "angularImpulse")");
  }

  JointKind kindOf(const AnyJoint& joint) const { return world_.joint(joint.id).desc().kind; }

  bool isSound(const JsonValue& value, const MotorAction& motor) {
    if (motorOf(kindOf(motor.joint)) == nullptr)
      return refuse(value, "joint", "a hinge, a slider or a wheel");
    return motor.targetVelocity || motor.targetPosition || motor.maxEffort ||
           lacks(value, R"("targetVelocity", "targetPosition" or "maxEffort")");
  }

  bool isSound(const JsonValue& value, const TurnAction& turn) {
    return kindOf(turn.joint).type() == JointType::Spherical ||
           refuse(value, "joint", "a spherical joint");
  }

  bool isSound(const JsonValue& value, const TargetAction& target) {
    return kindOf(target.joint).type() == JointType::Target ||
           refuse(value, "joint", "a target joint");
  }

  bool isSound(const JsonValue& value, const InBoxCheck& box) {
    if (planar() && (box.min.z > 0 || box.max.z < 0))
      return refuse(value, box.min.z > 0 ? "min" : "max", "of a box that meets the plane z = 0");
    return (box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z) ||
           refuse(value, "max", R"(no less than "min" on any axis)");
  }

  bool isSound(const JsonValue& value, Between between) {
    if (std::isinf(between.min) && std::isinf(between.max))
      return lacks(value, R"("min" or "max")");
    return between.min <= between.max || refuse(value, "max", R"(no less than "min")");
  }

  bool isSound(const JsonValue& value, const SpeedCheck& speed) {
    return isSound(value, speed.between);
  }

  bool isSound(const JsonValue& value, const JointPositionCheck& position) {
    const JointType type = kindOf(position.joint).type();
    if (type == JointType::Fixed || type == JointType::Spherical || type == JointType::General ||
        type == JointType::Gear)
      return refuse(value, "joint",
                    "one that has a position, and so not fixed, spherical, general or a gear");
    return isSound(value, position.between);
  }

  // It would otherwise pass as "never" whatever happened.
  bool isSound(const JsonValue& value, const FallsCheck& /*falls*/) {
    return world_.options().destroyBelowHeight ||
           lacks(value, "a level with destroyBelowHeight, which is what a body falls past");
  }

  const PhysicsWorld& world_;
  std::map<Role, Names> names_;
  std::size_t expectations_{}, line_{1}, lineOffset_{};
};

}  // namespace

int lastNamedStep(const ScriptFile& file) {
  int last = 0;
  for (const Action& action : file.actions) last = std::max(last, cueOf(action).step);
  for (const Expectation& each : file.expect)
    last = std::max({last, claimOf(each).from.value_or(0), claimOf(each).by.value_or(0)});
  return last;
}

Result<ScriptFile> parseFile(std::string_view text, const PhysicsWorld& world) {
  const ReadOptions most{.maxBytes = Script::kMaxBytes,
                         .maxValues = Script::kMaxBytes,
                         .maxObjects = Script::kMaxBytes};
  const Result<JsonDocument> document = parseJson(text, most, "script");
  return document ? ScriptReader(*document, world).readFile() : document.error();
}

}  // namespace keel::io::detail::script
