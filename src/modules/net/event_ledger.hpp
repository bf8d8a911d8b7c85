// The events that are not yet confirmed, and who has been told of them.
//
// A rollback undoes the events of its frames. One that is emitted again, with the same key and on
// nearly the same frame, takes over the undone one. One that is not is cancelled.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

#include "keel/net/timeline.hpp"

namespace keel::net::detail {

class EventLedger {
 public:
  using Listener = std::function<void(const std::byte*, const EventNotice&)>;

  explicit EventLedger(std::uint64_t tolerance) : tolerance_(tolerance) {}

  /// Returns whether it is the first listener for that type.
  bool listen(const void* type, Listener listener);
  bool hasListener(const void* type) const;

  void add(ErasedEvent event, std::uint64_t key, std::uint64_t frame);
  void undoFrom(std::uint64_t frame);

  /// Tells the listeners what has changed. Frames up to `reached` have been simulated.
  void deliver(std::uint64_t confirmed, std::uint64_t reached);

 private:
  struct Entry {
    const void* type{};
    std::uint64_t key{}, frame{};
    std::uint64_t order{};  // when it was last emitted
    std::uint64_t id{};     // 0 until it has been delivered as predicted
    bool undone{}, closed{};
    std::array<std::byte, kMaxEventBytes> bytes{};
  };

  Entry* findUndone(const void* type, std::uint64_t key, std::uint64_t frame);
  void indexUndone();
  void tell(Entry& entry, EventStatus status);

  std::uint64_t tolerance_, lastOrder_{}, lastId_{};
  std::deque<std::pair<const void*, Listener>> listeners_;  // a listener may add another
  std::vector<Entry> entries_;
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted_;  // a sort key, and an entry's index
  bool isIndexed_{};  // `sorted_` has every undone entry, by its key
};

}  // namespace keel::net::detail
