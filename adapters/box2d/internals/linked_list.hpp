// Edits of Box2D's doubly linked lists. `first` is null while a list is empty.
#pragma once

namespace keel::box2d {

template <class Item>
void pushFront(Item& item, Item*& first, Item* Item::*previous = &Item::prev,
               Item* Item::*next = &Item::next) {
  item.*previous = nullptr;
  item.*next = first;
  if (first != nullptr) first->*previous = &item;
  first = &item;
}

template <class Item>
void insertAfter(Item& item, Item& before, Item* Item::*previous, Item* Item::*next) {
  pushFront(item, before.*next, previous, next);
  item.*previous = &before;
}

template <class Item>
void unlink(Item& item, Item*& first, Item* Item::*previous = &Item::prev,
            Item* Item::*next = &Item::next) {
  (item.*previous != nullptr ? item.*previous->*next : first) = item.*next;
  if (item.*next != nullptr) item.*next->*previous = item.*previous;
}

}  // namespace keel::box2d
