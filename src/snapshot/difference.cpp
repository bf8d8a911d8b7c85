// Compares two snapshots, by walking their images side by side.
#include "keel/difference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "snapshot/image_members.hpp"
#include "snapshot/snapshots.hpp"

namespace keel {
namespace detail {
namespace {

template <class T>
std::string spelt(const T& value) {
  if constexpr (requires { toString(value); }) {
    return std::string(toString(value));
  } else if constexpr (std::is_enum_v<T>) {
    return fmt::format("enumerator {}", static_cast<int>(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return fmt::format("\"{}\"", value);
  } else if constexpr (requires { value.bits(); }) {
    return value ? fmt::format("#{}", serialOf(value)) : "null";
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return show(value);
  } else {
    return "present";
  }
}

// Each comparison returns whether the two are the same. The path is built on the way back out.
class Comparison {
 public:
  explicit Comparison(Difference& difference) : difference_(difference) {}

  bool differ(std::string first, std::string second) {
    difference_.first = std::move(first);
    difference_.second = std::move(second);
    return false;
  }

  bool within(const std::string& part) {
    std::string& field = difference_.field;
    field = part + (part.empty() || field.empty() || field.front() == '[' ? "" : ".") + field;
    return false;
  }

  template <class T>
  bool same(const T& a, const T& b) {
    if constexpr (HasAlternatives<T>) {
      return (same(a.type(), b.type()) || within("type")) &&
             visitBoth(a, b, [this](const auto& x, const auto& y) { return this->same(x, y); });
    } else if constexpr (Reflected<T>) {
      return allMembers<T>([&](const auto& member) {
        return member.label || this->same(a.*member.pointer, b.*member.pointer) ||
               within(member.name);
      });
    } else if constexpr (kIsFixedArray<T>) {
      return sameItems(std::span(a), std::span(b));
    } else if constexpr (requires { a.bits(); }) {
      const auto withSlot = [](T id) {
        return fmt::format("{} in slot {}", spelt(id), slotOf(id));
      };
      return a == b || (serialOf(a) != serialOf(b) ? differ(spelt(a), spelt(b))
                                                   : differ(withSlot(a), withSlot(b)));
    } else {
      return sameBits(a, b) || differ(spelt(a), spelt(b));
    }
  }

  template <class T>
  bool same(const std::optional<T>& a, const std::optional<T>& b) {
    if (a && b) return same(*a, *b);
    return (!a && !b) || differ(a ? spelt(*a) : "omitted", b ? spelt(*b) : "omitted");
  }

  template <class T>
  bool same(const std::vector<T>& a, const std::vector<T>& b) {
    return sameItems(std::span(a), std::span(b));
  }

 private:
  template <class Items>
  bool sameItems(Items a, Items b) {
    for (std::size_t index = 0; index < std::min(a.size(), b.size()); ++index) {
      if (!same(a[index], b[index])) return within(fmt::format("[{}]", index));
    }
    return same(a.size(), b.size()) || within("size");
  }

  Difference& difference_;
};

class ImageComparison {
 public:
  ImageComparison(const Image& a, const Image& b, Difference& difference)
      : a_(a), b_(b), difference_(difference), compare_(difference) {}

  bool same() {
    return sameObjects(a_.bodies, b_.bodies) && sameObjects(a_.colliders, b_.colliders) &&
           sameObjects(a_.joints, b_.joints) && sameObjects(a_.materials, b_.materials) &&
           sameObjects(a_.fields, b_.fields) && sameObjects(a_.characters, b_.characters) &&
           sameObjects(byId(a_.commands), byId(b_.commands)) &&
           sameObjects(byId(a_.tickMoves), byId(b_.tickMoves)) && compare_.same(a_, b_);
  }

 private:
  template <class Pending>
  static std::vector<Pending> byId(std::vector<Pending> pending) {
    std::ranges::sort(pending, {}, &Pending::id);
    return pending;
  }

  template <class Saved>
  bool sameObjects(const std::vector<Saved>& a, const std::vector<Saved>& b) {
    for (std::size_t index = 0; index < std::max(a.size(), b.size()); ++index) {
      const auto serialIn = [index](const std::vector<Saved>& list) {
        return index < list.size() ? serialOf(list[index].id) : UINT64_MAX;
      };
      const bool inA = index < a.size() && serialIn(a) <= serialIn(b);
      const bool inB = index < b.size() && serialIn(b) <= serialIn(a);
      if (inA && inB && compare_.same(a[index], b[index])) continue;
      if (inA != inB) {
        compare_.differ(inA ? "present" : "absent", inB ? "present" : "absent");
      }
      difference_.object = blame(inA ? a[index] : b[index]);
      return false;
    }
    return true;
  }

  template <class Tag>
  static std::string label(const char* kind, const std::string& name, Id<Tag> id) {
    return name.empty() ? fmt::format("{} #{}", kind, serialOf(id))
                        : fmt::format("{} \"{}\" (#{})", kind, name, serialOf(id));
  }

  std::string blameBody(BodyId id) {
    difference_.body = id;
    const auto body = std::ranges::find(a_.bodies, id, &SavedBody::id);
    return label("body", body != a_.bodies.end() ? body->name : std::string(), id);
  }

  std::string blame(const SavedBody& body) {
    difference_.body = body.id;
    return label("body", body.name, body.id);
  }
  std::string blame(const SavedCollider& collider) {
    return label("collider", {}, collider.id) + " of " + blameBody(collider.body);
  }
  std::string blame(const Command& command) {
    return "the command waiting for " + blameBody(command.id);
  }
  std::string blame(const SavedCharacter& character) {
    return "the character of " + blameBody(character.body);
  }
  std::string blame(const TickMove& tickMove) {
    return "this tick's moves of " + blameBody(tickMove.id);
  }
  static std::string blame(const SavedJoint& joint) {
    return label("joint", joint.desc.name, joint.id);
  }
  static std::string blame(const SavedField& field) {
    return label("field", field.desc.name, field.id);
  }
  static std::string blame(const SavedMaterial& material) {
    return label("material", material.desc.name, material.id);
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
    return at != end ? spelt(std::to_integer<int>(*at)) : "absent";
  };
  compare.differ(byteAt(inA, a.solverPart.end()), byteAt(inB, b.solverPart.end()));
  return compare.within(fmt::format("solverPart[{}]", inA - a.solverPart.begin()));
}

}  // namespace
}  // namespace detail

std::string toString(const Difference& difference) {
  return fmt::format("step {}: {}{}{} is {} in the first and {} in the second",
                     difference.stepCount, difference.object, difference.field.empty() ? "" : ": ",
                     difference.field, difference.first, difference.second);
}

std::optional<Difference> firstDifference(const Snapshot& first, const Snapshot& second) {
  const detail::SnapshotData* a = detail::SnapshotAccess::read(first);
  const detail::SnapshotData* b = detail::SnapshotAccess::read(second);
  if (a == b) return {};
  Difference difference{.stepCount = first.stepCount(), .object = "world"};
  detail::Comparison compare(difference);
  const bool same =
      a != nullptr && b != nullptr
          ? detail::ImageComparison(*a->toImage(), *b->toImage(), difference).same() &&
                sameSolverParts(*a, *b, compare)
          : compare.differ(a != nullptr ? "present" : "absent",
                           b != nullptr ? "present" : "absent");
  return same ? std::nullopt : std::optional(difference);
}

}  // namespace keel
