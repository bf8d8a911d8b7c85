// Finds the first field in which two tabled values differ, and spells out both of its values.
#pragma once

#include <fmt/format.h>

#include <string>

#include "keel/difference.hpp"
#include "schema/same_bits.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Returns an id of any kind, or an `IdOrHandle`, as one type.
Id<void> untagged(const AnyId auto& id) { return Id<void>::fromBits(id.bits()); }

template <class T>
std::string valueText(const T& value) {
  if constexpr (NamedEnum<T>) {
    return std::string(nameOf(value));
  } else if constexpr (requires { toString(value); }) {
    return std::string(toString(value));
  } else if constexpr (std::is_same_v<T, Dimension>) {
    return std::to_string(static_cast<int>(value));
  } else if constexpr (std::is_enum_v<T>) {
    return fmt::format("enumerator {}", static_cast<int>(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return fmt::format("\"{}\"", value);
  } else if constexpr (AnyId<T>) {
    return value ? fmt::format("#{}", serialOf(untagged(value))) : "null";
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return show(value);
  } else {
    return "present";
  }
}

/// Returns a label such as `body "crate" (#3)`.
template <class Tag>
std::string objectText(const char* kind, std::string_view name, Id<Tag> id) {
  return name.empty() ? fmt::format("{} #{}", kind, serialOf(id))
                      : fmt::format("{} \"{}\" (#{})", kind, name, serialOf(id));
}

/// Compares two values. Each method returns whether they are the same. When they are not, the path
/// to the field is built in `Difference::field` on the way back out. Labels are not compared.
class Comparison {
 public:
  explicit Comparison(Difference& difference) : difference_(difference) {}

  bool differ(std::string first, std::string second) {
    difference_.first = std::move(first);
    difference_.second = std::move(second);
    return false;
  }

  /// Puts `part` in front of the path.
  bool within(const std::string& part) {
    std::string& field = difference_.field;
    field = part + (part.empty() || field.empty() || field.front() == '[' ? "" : ".") + field;
    return false;
  }

  template <class T>
  bool same(const T& a, const T& b) {
    if constexpr (Nullable<T>) {
      if (a && b) return same(*a, *b);
      return (!a && !b) || differ(a ? valueText(*a) : "omitted", b ? valueText(*b) : "omitted");
    } else if constexpr (HasAlternatives<T>) {
      return (same(a.type(), b.type()) || within("type")) &&
             visitBoth(a, b, [this](const auto& x, const auto& y) { return this->same(x, y); });
    } else if constexpr (std::is_same_v<T, Mat3>) {
      return same(a.m, b.m) || within("m");
    } else if constexpr (Tabled<T>) {
      return allRows<T>([&](const auto& row) {
        return row.label || this->same(a.*row.member, b.*row.member) ||
               within(row.flat ? "" : row.key);
      });
    } else if constexpr (AnyId<T>) {
      const auto withSlot = [](Id<void> id) {
        return fmt::format("{} in slot {}", valueText(id), slotOf(id));
      };
      const Id<void> first = untagged(a);
      const Id<void> second = untagged(b);
      return first == second ||
             (serialOf(first) != serialOf(second) ? differ(valueText(a), valueText(b))
                                                  : differ(withSlot(first), withSlot(second)));
    } else if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string>) {
      return sameBits(a, b) || differ(valueText(a), valueText(b));
    } else {
      for (std::size_t index = 0; index < std::min(std::size(a), std::size(b)); ++index) {
        if (!same(a[index], b[index])) return within(fmt::format("[{}]", index));
      }
      return same(std::size(a), std::size(b)) || within("size");
    }
  }

 private:
  Difference& difference_;
};

}  // namespace keel::detail
