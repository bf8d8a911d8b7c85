// Comparing one kind's table in two states, for a restore. Only the pages that the two do not share
// are looked at.
#pragma once

#include "support/table.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Calls `visit` with each record, of either table, that the other lacks or that differs according
/// to `isSame`. Contents are compared and not only ids, since a rewound id may name something else.
template <class Record, class Same, class F>
void forEachChanged(const Table<Record>& from, const Table<Record>& to, Same&& isSame, F&& visit) {
  from.forEachDifference(to, [&](const Record* a, const Record* b) {
    if (a != nullptr && b != nullptr && a->id == b->id && isSame(*a, *b)) return;
    if (a != nullptr) visit(*a);
    if (b != nullptr) visit(*b);
  });
}

/// Replaces `ids` with those that `table` has and `other` lacks, in ascending order.
template <class Record, class Key>
void findOnlyIn(const Table<Record>& table, const Table<Record>& other, Vector<Key>& ids) {
  ids.clear();
  table.forEachDifference(other, [&ids](const Record* a, const Record* b) {
    if (a != nullptr && (b == nullptr || b->id != a->id)) ids.push_back(a->id);
  });
  sortUnique(ids);
}

}  // namespace keel::detail
