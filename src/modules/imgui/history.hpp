// The undo and redo lists.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>

#include "keel/imgui/tuning_panel.hpp"

namespace keel::detail::panel {

/// Sets one property of one object to one value.
using Setter = std::function<Result<>(PhysicsWorld&)>;

class History {
 public:
  struct Entry {
    PanelEdit what;
    Setter before, after;

    /// The same for the level, whose old value may be another. Empty if the edit is not of it.
    Setter levelBefore{}, levelAfter{};
  };

  /// Records an edit. An edit of the same property in the same gesture is merged into the last
  /// entry.
  void add(Entry entry, std::size_t depth);
  void endGesture() { inGesture_ = false; }

  bool canUndo() const { return !done_.empty(); }
  bool canRedo() const { return !undone_.empty(); }

  /// Undoes or redoes one entry, as `cause` says, by calling `make` with it or its reverse. The
  /// entry is dropped if that returns false. Returns whether it was made.
  bool apply(PanelEditCause cause, const std::function<bool(const Entry&)>& make);

 private:
  std::deque<Entry> done_, undone_;
  bool inGesture_{};
};

}  // namespace keel::detail::panel
