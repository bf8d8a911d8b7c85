#include "world/game_code.hpp"

#include "core/access.hpp"

namespace keel::detail {
namespace {

bool checkNamedCode(std::string_view name, const char* field, bool given, Checker& check) {
  return (!name.empty() || check.invalid("name", "is empty; it must say which function this is")) &&
         (given || check.invalid(field, "is empty; it must be a function"));
}

}  // namespace

Result<> registerFieldLaw(World& world, std::string_view name, FieldFunction law) {
  Checker check("registerFieldLaw");
  check.about(name);
  if (checkCanWrite(world, check) && checkNamedCode(name, "law", law != nullptr, check))
    world.fieldLaws.insert_or_assign(std::string(name), std::move(law));
  return conclude(world, check);
}

Result<> setContactHook(World& world, ContactHook hook) {
  Checker check("setContactHook");
  const bool removes = hook.name.empty() && !hook.call;
  if (checkCanWrite(world, check) &&
      (removes || checkNamedCode(hook.name, "call", hook.call != nullptr, check))) {
    world.contactHook = std::move(hook);
  }
  return conclude(world, check);
}

}  // namespace keel::detail
