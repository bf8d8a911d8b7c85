// Visits every field that a user sees in which two tabled values differ.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "schema/comparison.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// `Sink` has:
///
///   corresponds(a, b)   whether an id of the first world and one of the second are the same object
///   partnerOf(body)     the second world's id for a body of the first, or null
///   text(id, side)      the id in words
///   differ(words)       takes a difference, whose `Difference` it gets by calling `words`
template <class Sink>
class Listing {
 public:
  Listing(Sink& sink, float tolerance)
      : sink_(sink),
        tolerance_(tolerance),
        chord_(2 * Quat::fromAngle(std::min(tolerance, 2 * kPi) / 2).z +
               (tolerance > 0 ? 0x1p-22F : 0)) {}

  template <class T>
  void compare(const T& a, const T& b) {
    if constexpr (Nullable<T>) {
      if (a && b) return compare(*a, *b);
      if (a || b)
        differ([&] { return Texts{a ? text(*a, 0) : "omitted", b ? text(*b, 1) : "omitted"}; });
    } else if constexpr (HasAlternatives<T>) {
      within({"type"}, a.type(), b.type());
      if (a.type() != b.type()) return;
      visitBoth(a, b, [this](const auto& x, const auto& y) {
        if (&x != &y) this->compare(x, y);
        return true;
      });
    } else if constexpr (std::is_same_v<T, Mat3>) {
      within({"m"}, a.m, b.m);
    } else if constexpr (requires { this->areAlike(a, b); }) {
      if (!areAlike(a, b)) differ([&] { return Texts{text(a, 0), text(b, 1)}; });
    } else if constexpr (Tabled<T>) {
      forEachRow<T>([&](const auto& row) {
        if (!row.label && !row.hidden && std::string_view(row.key) != "id")
          this->within({row.flat ? "" : row.key}, a.*row.member, b.*row.member);
      });
    } else if (std::size(a) != std::size(b)) {
      within({"size"}, std::size(a), std::size(b));
    } else {
      for (std::size_t index = 0; index < std::size(a); ++index)
        within({nullptr, index}, a[index], b[index]);
    }
  }

 private:
  using Texts = std::pair<std::string, std::string>;

  struct Part {
    const char* key{};  ///< Null for an element of a list.
    std::size_t index{};
  };

  template <class T>
  void within(Part part, const T& a, const T& b) {
    path_.push_back(part);
    compare(a, b);
    path_.pop_back();
  }

  template <class T>
  requires std::is_scalar_v<T> || std::is_same_v<T, std::string>
  bool areAlike(const T& a, const T& b) const {
    if constexpr (std::is_floating_point_v<T>) {
      // Two values that were typed the tolerance apart are each off by their rounding.
      const T rounding = tolerance_ > 0 ? std::max(std::abs(a), std::abs(b)) * T{0x1p-23} : 0;
      return a == b || sameBits(a, b) ||
             (std::isfinite(a - b) && std::abs(a - b) <= tolerance_ + rounding);
    } else {
      return a == b;
    }
  }

  bool areAlike(const AnyId auto& a, const AnyId auto& b) const { return sink_.corresponds(a, b); }

  bool areAlike(Quat a, Quat b) const {
    const auto isWithin = [&](float sign) {
      const Vec3 gap = Vec3{a.x, a.y, a.z} - Vec3{b.x, b.y, b.z} * sign;
      const float gapW = a.w - b.w * sign;
      return dot(gap, gap) + gapW * gapW <= chord_ * chord_;
    };
    return isWithin(1) || isWithin(-1);
  }

  // A list of bodies is a set, in an order that depends on their ids.
  bool areAlike(const Vector<BodyId>& a, const Vector<BodyId>& b) const {
    return a.size() == b.size() && std::ranges::all_of(a, [&](BodyId id) {
             return std::ranges::binary_search(b, sink_.partnerOf(id));
           });
  }

  template <class T>
  std::string text(const T& value, std::size_t side) const {
    if constexpr (AnyId<T>) {
      return sink_.text(value, side);
    } else if constexpr (std::is_same_v<T, Quat>) {
      return show(value);
    } else if constexpr (std::is_same_v<T, Vector<BodyId>>) {
      std::string list;
      for (const BodyId id : value) list += (list.empty() ? "" : ", ") + sink_.text(id, side);
      return "[" + list + "]";
    } else {
      return valueText(value);
    }
  }

  void differ(const auto& texts) {
    sink_.differ([&] {
      Difference difference;
      Comparison words(difference);
      std::tie(difference.first, difference.second) = texts();
      for (auto part = path_.rbegin(); part != path_.rend(); ++part)
        words.within(part->key != nullptr ? part->key : fmt::format("[{}]", part->index));
      return difference;
    });
  }

  Sink& sink_;
  float tolerance_;
  float chord_;  // The distance between two quaternions that are the tolerance apart, with their
                 // rounding.
  std::vector<Part> path_;
};

}  // namespace keel::detail
