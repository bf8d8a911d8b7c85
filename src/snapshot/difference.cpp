// Compares two snapshots, by walking their images side by side.
#include "keel/difference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "schema/comparison.hpp"
#include "snapshot/snapshots.hpp"

namespace keel {

using namespace detail;

namespace {

// Compares two images kind by kind, so that a difference can be blamed on one object.
class ImageComparison {
 public:
  ImageComparison(const Image& a, const Image& b, Difference& difference)
      : a_(a), b_(b), difference_(difference), compare_(difference) {}

  bool same() {
    return AllKinds::all([this](auto kind) { return this->sameObjects(kind); }) &&
           AllKinds::all([this](auto kind) { return this->sameExtraState(kind); }) &&
           compare_.same(a_.globals, b_.globals) && AllKinds::all([this](auto kind) {
             return compare_.same(a_.of(kind).ids, b_.of(kind).ids) || compare_.within("ids") ||
                    compare_.within(kind.kPlural);
           }) &&
           (compare_.same(a_.options, b_.options) || compare_.within("options"));
  }

 private:
  template <class K>
  bool sameObjects(K kind) {
    return sameById(a_.of(kind).objects, b_.of(kind).objects, [this](const auto& saved) {
      if constexpr (std::is_same_v<decltype(saved.id), BodyId>) difference_.body = saved.id;
      std::string object = objectText(K::kName, K::nameOf(saved), saved.id);
      if constexpr (requires { saved.body; }) object += " of " + this->blameBody(saved.body);
      return object;
    });
  }

  template <class K>
  bool sameExtraState(K kind) {
    return allRows<typename K::ExtraState>([&](const auto& row) {
      return this->sameList(row.key, a_.of(kind).extraState.*row.member,
                            b_.of(kind).extraState.*row.member);
    });
  }

  template <class Item>
  bool sameList(const char* key, const Vector<Item>& a, const Vector<Item>& b) {
    if constexpr (requires { Schema<Item>::kSubject; }) {
      const auto byId = [](Vector<Item> items) {
        std::ranges::sort(items, {}, &Item::id);
        return items;
      };
      return sameById(byId(a), byId(b), [this](const Item& item) {
        return fmt::format("{} {}", Schema<Item>::kSubject, blameBody(item.id));
      });
    } else {
      return compare_.same(a, b) || compare_.within(key);
    }
  }

  // Both lists are in ascending id. `blame` names the first item that differs or is in only one.
  template <class Item, class Blame>
  bool sameById(const Vector<Item>& a, const Vector<Item>& b, Blame&& blame) {
    for (std::size_t index = 0; index < std::max(a.size(), b.size()); ++index) {
      const auto serialIn = [index](const Vector<Item>& list) {
        return index < list.size() ? serialOf(list[index].id) : UINT64_MAX;
      };
      const bool inA = index < a.size() && serialIn(a) <= serialIn(b);
      const bool inB = index < b.size() && serialIn(b) <= serialIn(a);
      if (inA && inB && compare_.same(a[index], b[index])) continue;
      if (inA != inB) compare_.differ(inA ? "present" : "absent", inB ? "present" : "absent");
      difference_.object = blame(inA ? a[index] : b[index]);
      return false;
    }
    return true;
  }

  std::string blameBody(BodyId id) {
    difference_.body = id;
    const Vector<SavedBody>& bodies = a_.of(Bodies{}).objects;
    const auto body = std::ranges::find(bodies, id, &SavedBody::id);
    return objectText("body", body != bodies.end() ? body->name : "", id);
  }

  const Image& a_;
  const Image& b_;
  Difference& difference_;
  Comparison compare_;
};

bool sameSolverParts(const SnapshotData& a, const SnapshotData& b, Comparison& compare) {
  const auto [inA, inB] = std::ranges::mismatch(a.solverPart, b.solverPart);
  if (inA == a.solverPart.end() && inB == b.solverPart.end()) return true;
  const auto byteAt = [](auto at, auto end) {
    return at != end ? valueText(std::to_integer<int>(*at)) : "absent";
  };
  compare.differ(byteAt(inA, a.solverPart.end()), byteAt(inB, b.solverPart.end()));
  return compare.within(fmt::format("solverPart[{}]", inA - a.solverPart.begin()));
}

}  // namespace

std::string toString(const Difference& difference) {
  return fmt::format("step {}: {}{}{} is {} in the first and {} in the second",
                     difference.stepCount, difference.object, difference.field.empty() ? "" : ": ",
                     difference.field, difference.first, difference.second);
}

std::optional<Difference> firstDifference(const Snapshot& first, const Snapshot& second) {
  const SnapshotData* a = SnapshotAccess::read(first);
  const SnapshotData* b = SnapshotAccess::read(second);
  if (a == b) return {};
  Difference difference{.stepCount = first.stepCount(), .object = "world"};
  Comparison compare(difference);
  const bool same = a != nullptr && b != nullptr
                        ? ImageComparison(*a->toImage(), *b->toImage(), difference).same() &&
                              sameSolverParts(*a, *b, compare)
                        : compare.differ(a != nullptr ? "present" : "absent",
                                         b != nullptr ? "present" : "absent");
  return same ? std::nullopt : std::optional(difference);
}

}  // namespace keel
