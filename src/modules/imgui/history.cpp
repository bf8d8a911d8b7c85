#include "history.hpp"

#include <algorithm>
#include <utility>

namespace keel::detail::panel {
namespace {

bool continues(const std::vector<Change>& earlier, const std::vector<Change>& later) {
  return std::ranges::equal(earlier, later, [](const Change& a, const Change& b) {
    return a.what == b.what && !a.what.property.empty();
  });
}

}  // namespace

History::Entry History::Entry::reversed() const {
  Entry back = *this;
  for (std::vector<Change>* changes : {&back.inWorld, &back.inLevel}) {
    std::ranges::reverse(*changes);
    for (Change& change : *changes) std::swap(change.before, change.after);
  }
  std::swap(back.levelBefore, back.levelAfter);
  return back;
}

void History::followLevel() {
  endGesture();
  for (std::deque<Entry>* entries : {&done_, &undone_}) {
    std::erase_if(*entries, [](const Entry& entry) { return entry.inLevel.empty(); });
    for (Entry& entry : *entries) entry.inWorld = entry.inLevel;
  }
}

void History::add(Entry entry, std::size_t depth) {
  undone_.clear();
  if (std::exchange(inGesture_, true) && canUndo() &&
      continues(done_.back().inWorld, entry.inWorld) &&
      continues(done_.back().inLevel, entry.inLevel)) {
    for (const auto changes : {&Entry::inWorld, &Entry::inLevel}) {
      for (std::size_t at = 0; at < (entry.*changes).size(); ++at)
        (done_.back().*changes)[at].after = std::move((entry.*changes)[at].after);
    }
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
  if (!make(undoing ? entry.reversed() : entry)) return false;
  (undoing ? undone_ : done_).push_back(std::move(entry));
  return true;
}

}  // namespace keel::detail::panel
