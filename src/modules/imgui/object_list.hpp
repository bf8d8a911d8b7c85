// The objects of one kind that match a search.
//
// Each frame reads only a slice of the names, so that a search of any world keeps the frame rate.
// The last complete result is shown meanwhile, and may name objects that have gone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keel/imgui/tuning_panel.hpp"

namespace keel::detail::panel {

enum class ObjectKind { Body, Joint, Material, Field };

PanelSelection selectionOf(ObjectKind kind, std::uint64_t id);
bool exists(PhysicsWorld& world, PanelSelection object);

/// Returns the object's name and serial, such as "crate #7".
std::string labelOf(PhysicsWorld& world, PanelSelection object);

class ObjectList {
 public:
  /// Continues the search; call it once a frame. A label matches if it contains the search, in
  /// either letter case.
  void update(PhysicsWorld& world, ObjectKind kind, std::string_view search);

  /// The matching ids, in ascending order.
  std::span<const std::uint64_t> ids() const { return isFirstPass_ ? found_ : lastResult_; }
  bool searching() const { return isFirstPass_; }

 private:
  void restart(PhysicsWorld& world);

  ObjectKind kind_{};
  std::string search_;
  std::vector<std::uint64_t> all_, found_, lastResult_;
  std::size_t next_{};
  bool isFirstPass_{true}, inPass_{};
  std::size_t framesToWait_{};
};

}  // namespace keel::detail::panel
