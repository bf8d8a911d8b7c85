// The game's own functions. A world keeps them by name, apart from its state, so no replay records
// these calls.
#pragma once

#include <string_view>

#include "core/world.hpp"

namespace keel::detail {

Result<> registerFieldLaw(World& world, std::string_view name, FieldFunction law);
Result<> setContactHook(World& world, ContactHook hook);

}  // namespace keel::detail
