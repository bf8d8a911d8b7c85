#include "snapshot/image.hpp"

#include <cmath>

#include "core/loading.hpp"
#include "math/up.hpp"
#include "snapshot/state_hash.hpp"

namespace keel::detail {
namespace {

// Each of these bounds is far more than a world can reach, and far from overflowing.
constexpr std::uint64_t kMostSerials = std::uint64_t{1} << (63 - kSlotBits);
constexpr std::uint64_t kMostSteps = std::uint64_t{1} << 62;
constexpr double kLatestTime = 1e15;

bool loadGlobals(Loading& loading, const Globals& globals) {
  static_cast<Globals&>(loading.state) = globals;
  const Origin& origin = globals.origin;
  return checkRows(globals, loading.world.si, loading.check) &&
         loading.require(std::abs(origin.x) + std::abs(origin.y) + std::abs(origin.z) < kFinite,
                         "origin", "is out of range") &&
         loading.require(globals.up == nearestAxis(globals.up), "up", "is not an axis") &&
         loading.require(globals.stepCount < kMostSteps, "stepCount", "is too high") &&
         loading.require(globals.time >= 0 && globals.time < kLatestTime, "time",
                         "is out of range") &&
         (globals.lastDt == 0 ||
          loading.check.number("lastDt", globals.lastDt, {limits::kMinStep, limits::kMaxStep}));
}

// Serials must ascend, and the objects and the free list must take every slot from 0 exactly once.
template <class Saved>
bool couldHaveIssued(const IdCounters& counters, const Vector<Saved>& objects) {
  std::size_t slots = objects.size();
  for (const std::uint32_t run : counters.freeSlots) slots += followersIn(run) + 1;
  if (slots > kMaxSlots) return false;
  Vector<bool> taken(slots);
  const auto take = [&taken](std::uint32_t slot) {
    if (slot >= taken.size() || taken[slot]) return false;
    taken[slot] = true;
    return true;
  };
  std::uint64_t last = 0;
  const auto follows = [&](const Saved& object) {
    return std::exchange(last, serialOf(object.id)) < serialOf(object.id) &&
           take(slotOf(object.id));
  };
  bool valid = std::ranges::all_of(objects, follows);
  forEachSlot(counters.freeSlots, [&](std::uint32_t slot) { valid = valid && take(slot); });
  return valid && last <= counters.serial && slots <= counters.serial &&
         counters.serial < kMostSerials;
}

template <class K>
bool loadTable(Loading& loading, const Section<K>& section) {
  Vector<typename K::Record> records;
  records.reserve(section.objects.size());
  const auto loadOne = [&](const typename K::Saved& saved) {
    return K::load(loading, saved, records.emplace_back());
  };
  if (!loading.require(couldHaveIssued(section.ids, section.objects), K::kPlural,
                       "has ids that no world could have issued") ||
      !loading.each(K::kPlural, section.objects, loadOne)) {
    return false;
  }
  K::editTable(loading.state) = {section.ids, std::move(records)};
  return K::link(loading);
}

}  // namespace

Image outlineOf(const State& state, const Configuration& configuration) {
  Image image;
  image.globals = static_cast<const Globals&>(state);
  image.options = configuration;
  image.stateHash = hashOf(state);
  AllKinds::forEach([&](auto kind) {
    image.of(kind).ids = kind.table(state).counters();
    image.of(kind).extraState = kind.saveExtraState(state);
  });
  return image;
}

Image imageOf(const State& state, const Configuration& configuration) {
  Image image = outlineOf(state, configuration);
  AllKinds::forEach([&](auto kind) {
    auto& objects = image.of(kind).objects;
    objects.reserve(kind.table(state).size());
    kind.table(state).forEach(
        [&](const auto& record) { objects.push_back(kind.save(state, record)); });
  });
  return image;
}

std::uint64_t pointsToBuild(const Image& image) {
  std::uint64_t points = 0;
  AllKinds::forEach([&](auto kind) { points += kind.pointsToBuild(image.of(kind).objects); });
  return points;
}

std::optional<State> stateFrom(const Image& image, World& world, Checker& check) {
  Checker contents(check.call(), world.dimension);
  Loading loading{world, contents};
  if (loadGlobals(loading, image.globals) &&
      AllKinds::all([&](auto kind) { return loadTable(loading, image.of(kind)); }) &&
      AllKinds::all(
          [&](auto kind) { return kind.loadExtraState(loading, image.of(kind).extraState); })) {
    return std::move(loading.state);
  }

  // Another solver may well have taken a shape that is too fine for this one.
  const bool sameAdapter = image.options.adapter == world.configuration->adapter;
  ErrorCode code = contents.error().code;
  if (code == ErrorCode::InvalidArgument || code == ErrorCode::StaleHandle)
    code = !sameAdapter && loading.refusedShape ? ErrorCode::Unsupported : ErrorCode::CorruptData;
  check.refuseAs({code, contents.error().message});
  return {};
}

}  // namespace keel::detail
