#include "history.hpp"

#include <utility>

namespace keel::detail::panel {

void History::add(Entry entry, std::size_t depth) {
  undone_.clear();
  if (std::exchange(inGesture_, true) && canUndo() && done_.back().what == entry.what) {
    done_.back().after = std::move(entry.after);
    return;
  }
  done_.push_back(std::move(entry));
  if (done_.size() > depth) done_.pop_front();
}

std::optional<Result<PanelEdit>> History::apply(PhysicsWorld& world, PanelEditCause cause) {
  const bool undoing = cause == PanelEditCause::Undo;
  std::deque<Entry>& from = undoing ? done_ : undone_;
  if (from.empty()) return {};
  endGesture();
  Entry entry = std::move(from.back());
  from.pop_back();
  if (const Result<> set = (undoing ? entry.before : entry.after)(world); !set) return set.error();

  PanelEdit made = entry.what;
  made.cause = cause;
  (undoing ? undone_ : done_).push_back(std::move(entry));
  return made;
}

}  // namespace keel::detail::panel
