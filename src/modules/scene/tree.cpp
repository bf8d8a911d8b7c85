#include "modules/scene/tree.hpp"

#include <fmt/format.h>

namespace keel::scene::detail {
namespace {

Error makeError(ErrorCode code, const char* call, std::string_view name, std::string_view text) {
  return {code, name.empty() ? fmt::format("{}: {}", call, text)
                             : fmt::format("{} \"{}\": {}", call, name, text)};
}

}  // namespace

Record* find(Tree& tree, std::uint64_t tag) {
  const std::size_t slot = tag % kGeneration;
  if (slot >= tree.records.size()) return nullptr;
  Record& node = tree.records[slot];
  return node.alive && node.tag == tag ? &node : nullptr;
}

Record* find(Tree& tree, Node node) {
  return NodeAccess::treeOf(node) == &tree ? find(tree, NodeAccess::tagOf(node)) : nullptr;
}

Error refuse(const Tree& tree, ErrorCode code, const char* call, std::string_view name,
             std::string_view text) {
  return keel::detail::reportError(*tree.world, makeError(code, call, name, text));
}

Error refuseStale(const Tree* tree, const char* call, const char* field) {
  const Error error = makeError(ErrorCode::StaleHandle, call, {},
                                fmt::format("{} is null, destroyed or of another graph", field));
  return tree != nullptr ? keel::detail::reportError(*tree->world, error) : error;
}

Error warnOnce(const Tree& tree, Record& node, const char* call, std::string_view text) {
  Error error = makeError(ErrorCode::InvalidState, call, node.name, text);
  if (!std::exchange(node.warned, true))
    keel::detail::reportError(*tree.world, error, Severity::Warning);
  return error;
}

Record* allocate(Tree& tree) {
  if (tree.freeRecords.empty()) {
    if (tree.records.size() == kGeneration) return nullptr;
    const std::uint64_t tag = kTagPrefix + tree.records.size();
    tree.freeRecords.push_back(&tree.records.emplace_back(Record{.tag = tag}));
  }
  Record* node = tree.freeRecords.back();
  tree.freeRecords.pop_back();
  node->alive = true;
  return node;
}

void release(Tree& tree, Record& node) {
  relink(node, nullptr);
  const std::size_t first = tree.freeRecords.size();
  walk(node, [&tree](Record& each) {
    tree.freeRecords.push_back(&each);
    return true;
  });
  for (Record* each : std::span(tree.freeRecords).subspan(first)) {
    const std::uint64_t next = each->tag + kGeneration;
    *each = {.tag = isTag(next) ? next : kTagPrefix + next % kGeneration};
  }
}

void relink(Record& node, Record* parent) {
  const int bodies = node.bodiesBelow + (node.bodyDesc ? 1 : 0);
  const int colliders = node.collidersBelow + (node.colliderDesc ? 1 : 0);
  if (node.parent != nullptr) {
    addToAncestorCounts(node, -bodies, -colliders);
    (node.previous != nullptr ? node.previous->next : node.parent->firstChild) = node.next;
    (node.next != nullptr ? node.next->previous : node.parent->lastChild) = node.previous;
  }
  node.parent = parent;
  node.previous = node.next = nullptr;
  if (parent == nullptr) return;
  node.previous = std::exchange(parent->lastChild, &node);
  (node.previous != nullptr ? node.previous->next : parent->firstChild) = &node;
  addToAncestorCounts(node, bodies, colliders);
}

void addToAncestorCounts(const Record& node, int bodies, int colliders) {
  if (bodies == 0 && colliders == 0) return;
  for (Record* above = node.parent; above != nullptr; above = above->parent) {
    above->bodiesBelow += bodies;
    above->collidersBelow += colliders;
  }
}

Record* bodyNodeOf(Record& node) {
  Record* above = &node;
  while (above != nullptr && !above->bodyDesc) above = above->parent;
  return above;
}

}  // namespace keel::scene::detail
