// Registering the game's own functions. A world keeps them by name, apart from its state, so no
// replay records these calls.
#include "core/access.hpp"

namespace keel {

using namespace detail;

namespace {

bool checkNamedCode(std::string_view name, const char* field, bool given, Checker& check) {
  return (!name.empty() || check.invalid("name", "is empty; it must say which function this is")) &&
         (given || check.invalid(field, "is empty; it must be a function"));
}

}  // namespace

Result<> PhysicsWorld::registerFieldLaw(std::string_view name, FieldFunction law) {
  World& world = worldOf(*this);
  Checker check("registerFieldLaw");
  check.about(name);
  if (checkCanWrite(world, check) && checkNamedCode(name, "law", law != nullptr, check))
    world.fieldLaws.insert_or_assign(std::string(name), std::move(law));
  return conclude(world, check);
}

Result<> PhysicsWorld::setContactHook(ContactHook hook) {
  World& world = worldOf(*this);
  Checker check("setContactHook");
  const bool removes = hook.name.empty() && !hook.call;
  if (checkCanWrite(world, check) &&
      (removes || checkNamedCode(hook.name, "call", hook.call != nullptr, check))) {
    world.contactHook = std::move(hook);
  }
  return conclude(world, check);
}

}  // namespace keel
