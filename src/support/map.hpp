// Ordered containers that draw on the game's allocator.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "keel/solver/memory.hpp"

namespace keel::detail {

template <class Key, class Value>
using Map = std::map<Key, Value, std::less<>, HookedAllocator<std::pair<const Key, Value>>>;

template <class Key>
using Set = std::set<Key, std::less<>, HookedAllocator<Key>>;

}  // namespace keel::detail
