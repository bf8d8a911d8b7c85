// Adding, editing, removing, loading and shifting force fields.
#include "kinds/fields/kind.hpp"

#include "core/access.hpp"
#include "core/loading.hpp"
#include "kinds/fields/laws.hpp"
#include "kinds/fields/sleepers.hpp"

namespace keel::detail {
namespace {

FieldRecord recordFor(const State& state, FieldId id, const FieldDesc& desc) {
  return {id, makeShared<const FieldDesc>(desc), state.stepCount + 1};
}

FieldDesc shifted(FieldDesc desc, Vec3 point) {
  shiftWorldPoints(desc, point);
  return desc;
}

}  // namespace

FieldId addField(World& world, Checker& check, const FieldDesc& desc) {
  State& state = world.state;
  check.about(desc.name);
  if (!checkField(world, desc, check) ||
      !checkRoom(Fields::table(state).size() + 1, kMaxSlots, "fields", check))
    return {};
  if (state.stepCount > 0 || desc.wakesSleepers) wakeForChange(world, nullptr, &desc);
  return Fields::editTable(state).insert(recordFor(state, {}, desc));
}

void updateField(World& world, Checker& check, FieldId id, const FieldDesc& desc) {
  const FieldRecord* old = require(Fields::table(world.state), id, check, "field");
  check.about(desc.name);
  if (old == nullptr || !checkField(world, desc, check) || sameBits(desc, *old->desc)) return;
  FieldRecord edited = recordFor(world.state, id, desc);
  if (sameButForLabels(desc, *old->desc)) edited.editedFor = old->editedFor;
  wakeForChange(world, old->desc.get(), &desc);
  Fields::editTable(world.state).edit(id) = std::move(edited);
}

bool removeField(World& world, Checker& /*check*/, FieldId id) {
  const FieldRecord* old = Fields::table(world.state).find(id);
  if (old == nullptr) return false;
  wakeForChange(world, old->desc.get(), nullptr);
  Fields::editTable(world.state).erase(id);
  return true;
}

bool Fields::load(Loading& loading, const Saved& saved, Record& field) {
  field = saved;
  const auto* custom = saved.desc->law.as<CustomField>();
  if (custom != nullptr && !loading.world.fieldLaws.contains(custom->name)) {
    return loading.check.refuse(ErrorCode::Incompatible, "law",
                                "is \"{}\"; it must be given to registerFieldLaw first",
                                custom->name);
  }
  return checkField(loading.world, *saved.desc, loading.check);
}

bool Fields::checkShift(const World& world, Vec3 point, Checker& check) {
  table(world.state).forEach([&](const Record& field) {
    if (!check.ok()) return;
    check.about(field.desc->name);
    checkField(world, shifted(*field.desc, point), check);
  });
  return check.ok();
}

void Fields::shift(World& world, Checker& /*check*/, Vec3 point) {
  table(world.state).forEach([&](const Record& field) {
    editTable(world.state).edit(field.id).desc =
        makeShared<const FieldDesc>(shifted(*field.desc, point));
  });
}

}  // namespace keel::detail
