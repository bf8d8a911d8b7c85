#include "history.hpp"

#include <utility>

namespace keel::detail::panel {

void History::add(Entry entry, std::size_t depth) {
  undone_.clear();
  if (std::exchange(inGesture_, true) && canUndo() && done_.back().what == entry.what) {
    done_.back().after = std::move(entry.after);
    done_.back().levelAfter = std::move(entry.levelAfter);
    return;
  }
  done_.push_back(std::move(entry));
  if (done_.size() > depth) done_.pop_front();
}

bool History::apply(PanelEditCause cause, const std::function<bool(const Entry&)>& make) {
  const bool undoing = cause == PanelEditCause::Undo;
  std::deque<Entry>& from = undoing ? done_ : undone_;
  if (from.empty()) return false;
  endGesture();
  Entry entry = std::move(from.back());
  from.pop_back();
  Entry made =
      undoing ? Entry{entry.what, entry.after, entry.before, entry.levelAfter, entry.levelBefore}
              : entry;
  made.what.cause = cause;
  if (!make(made)) return false;
  (undoing ? undone_ : done_).push_back(std::move(entry));
  return true;
}

}  // namespace keel::detail::panel
