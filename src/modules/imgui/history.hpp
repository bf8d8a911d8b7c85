// The undo and redo lists.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "change.hpp"

namespace keel::detail::panel {

class History {
 public:
  /// What one action of the user's does. The level's changes have old values of their own.
  struct Entry {
    std::vector<Change> inWorld{}, inLevel{};

    /// If set, one of these takes the place of `inLevel` in the level itself. It restores a
    /// snapshot, so that objects which come back have their old ids.
    Setter levelBefore{}, levelAfter{};

    Entry reversed() const;
  };

  /// Records an edit. An edit of the same properties in the same gesture is merged into the last
  /// entry.
  void add(Entry entry, std::size_t depth);
  void endGesture() { inGesture_ = false; }

  /// Call it when the simulation has become the level again. Each entry then does to the one what
  /// it does to the other, and those of the simulation alone are dropped.
  void followLevel();

  void forgetUndone() { undone_.clear(); }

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
