#include "kinds/fields/index.hpp"

#include <algorithm>

#include "kinds/fields/laws.hpp"

namespace keel::detail {
namespace {

bool wakes(const FieldDesc& field) {
  return field.enabled && field.wakesSleepers && !isWater(field);
}
bool isCustom(const FieldDesc& field) { return field.law.type() == FieldType::Custom; }

}  // namespace

bool looksAtAllSleepers(const FieldDesc& field) { return wakes(field) && isCustom(field); }

void FieldIndex::update(const World& world) {
  const Table<FieldRecord>& fields = Fields::table(world.state);
  searched_ = {};
  bool differs = false;
  seen_.forEachDifference(fields, [&](const FieldRecord* old, const FieldRecord* now) {
    differs = true;
    const bool sameField = old != nullptr && now != nullptr && old->id == now->id;
    if (sameField && old->desc == now->desc && old->editedFor == now->editedFor) return;
    if (old != nullptr)
      remove(*old, sameField && now->desc->enabled && now->desc->volume &&
                       isWater(*old->desc) == isWater(*now->desc));
    if (now != nullptr) add(world, *now);
  });
  if (differs) seen_ = fields;
}

void FieldIndex::add(const World& world, const FieldRecord& field) {
  if (!field.desc->enabled) return;
  count(field, 1);
  if (isWater(*field.desc)) newestWaterEdit_ = std::max(newestWaterEdit_, field.editedFor);
  auto& [bounded, everywhere] = placesFor(*field.desc);
  if (!field.desc->volume) {
    everywhere.insert(std::ranges::lower_bound(everywhere, field.id), field.id);
    return;
  }
  const Bounds bounds = boundsOf(*field.desc->volume, world.dimension);
  bounded.place(field.id, {bounds.low * world.si.length, bounds.high * world.si.length});
}

// A field that only moves stays in the tree, which then gives it room to move in.
void FieldIndex::remove(const FieldRecord& field, bool keepsVolume) {
  if (!field.desc->enabled) return;
  count(field, -1);
  auto& [bounded, everywhere] = placesFor(*field.desc);
  if (!field.desc->volume) everywhere.erase(std::ranges::lower_bound(everywhere, field.id));
  if (!keepsVolume) bounded.remove(field.id);
}

FieldIndex::Places& FieldIndex::placesFor(const FieldDesc& field) {
  return isWater(field) ? waters_ : sampled_;
}

const Vector<FieldId>& FieldIndex::watersIn(const Bounds& bounds) {
  found_ = waters_.everywhere;
  waters_.bounded.forEachNear<FieldId>(bounds, [this](FieldId id) { found_.push_back(id); });
  sortUnique(found_);
  return found_;
}

void FieldIndex::count(const FieldRecord& field, int change) {
  if (!wakes(*field.desc)) return;
  wakers_ += change;
  if (isCustom(*field.desc)) customWakers_ += change;
}

bool FieldIndex::looksAtSleepersIn(const Bounds& bounds) const {
  const auto looks = [this](FieldId id) { return looksAtAllSleepers(*seen_[id].desc); };
  return std::ranges::any_of(sampled_.everywhere, looks) ||
         sampled_.bounded.anyNear<FieldId>(bounds, looks);
}

const Vector<FieldId>& FieldIndex::at(Vec3 point) {
  found_.clear();
  const Bounds spot{point, point};
  if (overlaps(searched_, spot)) {
    for (const FieldId id : inSearched_) {
      if (overlaps(sampled_.bounded.boundsOf(id), spot)) found_.push_back(id);
    }
  } else {
    sampled_.bounded.forEachNear<FieldId>(spot, [this](FieldId id) { found_.push_back(id); });
  }
  if (found_.empty()) return sampled_.everywhere;
  found_.insert(found_.end(), sampled_.everywhere.begin(), sampled_.everywhere.end());
  sortUnique(found_);
  return found_;
}

void FieldIndex::expectPointsIn(const Bounds& bounds) {
  constexpr std::size_t kMostKept = 12;  // Testing more would be slower than searching again.
  inSearched_.clear();
  const bool tooMany = sampled_.bounded.anyNear<FieldId>(bounds, [this](FieldId id) {
    inSearched_.push_back(id);
    return inSearched_.size() > kMostKept;
  });
  searched_ = tooMany ? Bounds{} : bounds;
}

void SleeperIndex::update(const World& world) {
  const Table<BodyRecord>& bodies = world.state.bodies;
  changed_.clear();
  seen_.forEachDifference(bodies, [this](const BodyRecord* old, const BodyRecord* now) {
    const std::uint32_t run = slotOf(now != nullptr ? now->id : old->id) / kRunLength;
    if (changed_.empty() || changed_.back() != run) changed_.push_back(run);
  });
  if (changed_.empty()) return;
  seen_ = bodies;
  bounds_.resize(std::max<std::size_t>(bounds_.size(), changed_.back() + 1));
  for (const std::uint32_t run : changed_) {
    Bounds& bounds = bounds_[run] = {};
    forEachOfRun(run, [&](const BodyRecord& body) {
      bounds = merged(bounds, gameCenterOf(body, body.rest, world.si) * world.si.length);
    });
  }
}

}  // namespace keel::detail
