// Every write goes through `perform`, so the rules on when a world may be written to, on reporting
// and on recording are stated once.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include "core/access.hpp"
#include "core/journal.hpp"
#include "core/operation.hpp"

namespace keel::detail {

template <class Operation, class Operations>
inline constexpr bool kIsListed = false;
template <class Operation, class... Listed>
inline constexpr bool kIsListed<Operation, std::tuple<Listed...>> =
    (std::is_same_v<Operation, Listed> || ...);

/// Runs one of `Kind`'s operations on the world of a handle or a PhysicsWorld. `call` is the public
/// function's name. What the operation returns after refusing is ignored.
template <class Kind, class Owner, class Operation>
auto perform(const Owner& owner, const char* call, const Operation& operation) {
  static_assert(kIsListed<Operation, typename Kind::Operations>, "a replay could not play this");
  World& world = worldOf(owner);
  const ReserveScope drawing(world.reserve.get());
  Checker check(call, world.dimension);
  BodyId character;
  if constexpr (std::is_same_v<Owner, Character>) character = owner.id();
  const bool allowed = checkCanWrite(
      world, check,
      std::is_same_v<Owner, PhysicsWorld> ? ErrorCode::InvalidState : ErrorCode::StaleHandle,
      character);
  if (allowed && (!kOnlyAdds<Operation> || world.state.sleepers > 0)) world.onlyAdded = false;
  const auto finish = [&] {
    const bool tookEffect = allowed && (check.ok() || world.failure);
    if (world.journal != nullptr && tookEffect) world.journal->addWrite(operation);
    return conclude(world, check);
  };
  using Value = decltype(operation.run(world, check));
  if constexpr (std::is_void_v<Value>) {
    if (allowed) operation.run(world, check);
    return finish();
  } else {
    Value value = allowed ? operation.run(world, check) : Value{};
    const Result<> outcome = finish();
    return outcome ? Result<Value>(std::move(value)) : Result<Value>(outcome.error());
  }
}

/// Performs an operation that makes an object, and turns its id into a handle.
template <class Kind, class Public, class Operation>
Result<Public> performAdd(const PhysicsWorld& world, const char* call, const Operation& operation) {
  const auto id = perform<Kind>(world, call, operation);
  if (!id) return id.error();
  return HandleAccess::make<Public>(worldOf(world), *id);
}

/// Performs a removal, and returns whether or how many objects were removed. Teardown may remove
/// things blindly, so a disposed world does not report it.
template <class Kind, class Operation>
auto performRemoval(const PhysicsWorld& world, const char* call, Operation operation) {
  using Count = decltype(operation.run(worldOf(world), std::declval<Checker&>()));
  const auto remove = [&] {
    const auto removed = perform<Kind>(world, call, operation);
    return removed ? *removed : Count{};
  };
  if (world.disposed()) return Count{};
  if constexpr (requires { operation.ids.data(); }) {
    // The game may pass a body's own list, which the removal frees before it is recorded.
    if (worldOf(world).journal != nullptr) {
      const std::vector copy(operation.ids.begin(), operation.ids.end());
      operation.ids = copy;
      return remove();
    }
  }
  return remove();
}

}  // namespace keel::detail
