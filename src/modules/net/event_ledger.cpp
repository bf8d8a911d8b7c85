#include "modules/net/event_ledger.hpp"

#include <algorithm>

namespace keel::net::detail {

bool EventLedger::listen(const void* type, Listener listener) {
  const bool isFirst = !hasListener(type);
  listeners_.emplace_back(type, std::move(listener));
  return isFirst;
}

bool EventLedger::hasListener(const void* type) const {
  return std::ranges::any_of(listeners_, [type](const auto& each) { return each.first == type; });
}

void EventLedger::indexUndone() {
  sorted_.clear();
  for (std::size_t at = 0; at < entries_.size(); ++at) {
    if (entries_[at].undone) sorted_.emplace_back(entries_[at].key, at);
  }
  std::ranges::sort(sorted_);
  isIndexed_ = true;
}

// One on the same frame is best. Otherwise taking the earliest leaves the most for those to come.
EventLedger::Entry* EventLedger::findUndone(const void* type, std::uint64_t key,
                                            std::uint64_t frame) {
  if (!isIndexed_) indexUndone();
  Entry* best = nullptr;
  auto found = std::ranges::lower_bound(sorted_, std::pair(key, std::size_t{}));
  for (; found != sorted_.end() && found->first == key; ++found) {
    Entry& entry = entries_[found->second];
    if (!entry.undone || entry.closed || entry.type != type || entry.frame + tolerance_ < frame ||
        frame + tolerance_ < entry.frame)
      continue;
    if (entry.frame == frame) return &entry;
    if (best == nullptr || entry.frame < best->frame) best = &entry;
  }
  return best;
}

void EventLedger::add(ErasedEvent event, std::uint64_t key, std::uint64_t frame) {
  Entry* entry = findUndone(event.type, key, frame);
  if (entry == nullptr) entry = &entries_.emplace_back(Entry{event.type, key});
  entry->frame = frame;
  entry->order = ++lastOrder_;
  entry->undone = false;
  std::ranges::copy(event.bytes, entry->bytes.begin());
}

void EventLedger::undoFrom(std::uint64_t frame) {
  for (Entry& entry : entries_) entry.undone = entry.undone || entry.frame >= frame;
  isIndexed_ = false;
}

// The entry is marked first, so that a listener that throws is not told the same again.
void EventLedger::tell(Entry& entry, EventStatus status) {
  entry.closed = status != EventStatus::Predicted;
  if (!entry.closed) entry.id = ++lastId_;
  // NOLINTNEXTLINE(modernize-loop-convert): the list may grow
  for (std::size_t at = 0; at < listeners_.size(); ++at) {
    if (listeners_[at].first == entry.type)
      listeners_[at].second(entry.bytes.data(), {status, entry.id, entry.frame});
  }
}

void EventLedger::deliver(std::uint64_t confirmed, std::uint64_t reached) {
  isIndexed_ = false;
  sorted_.clear();
  for (std::size_t at = 0; at < entries_.size(); ++at) {
    Entry& entry = entries_[at];
    if (entry.closed) continue;
    if (!entry.undone) {
      if (entry.id == 0 || entry.frame < confirmed) sorted_.emplace_back(entry.order, at);
    } else if (entry.id == 0) {
      entry.closed = true;
    } else if (entry.frame + tolerance_ < reached || confirmed == reached) {
      tell(entry, EventStatus::Cancelled);
    }
  }
  std::ranges::sort(sorted_);
  for (const auto& [order, at] : sorted_) {
    if (entries_[at].id == 0) tell(entries_[at], EventStatus::Predicted);
    if (entries_[at].frame < confirmed) tell(entries_[at], EventStatus::Confirmed);
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.closed; });
}

}  // namespace keel::net::detail
