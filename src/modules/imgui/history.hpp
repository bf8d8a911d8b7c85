// The undo and redo lists.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>

#include "keel/imgui/tuning_panel.hpp"

namespace keel::detail::panel {

/// Sets one property of one object to one value.
using Setter = std::function<Result<>(PhysicsWorld&)>;

class History {
 public:
  struct Entry {
    PanelEdit what;
    Setter before, after;
  };

  /// Records an edit. An edit of the same property in the same gesture is merged into the last
  /// entry.
  void add(Entry entry, std::size_t depth);
  void endGesture() { inGesture_ = false; }

  bool canUndo() const { return !done_.empty(); }
  bool canRedo() const { return !undone_.empty(); }

  /// Undoes or redoes one entry, as `cause` says. Returns nothing if that list is empty.
  std::optional<Result<PanelEdit>> apply(PhysicsWorld& world, PanelEditCause cause);

 private:
  std::deque<Entry> done_, undone_;
  bool inGesture_{};
};

}  // namespace keel::detail::panel
