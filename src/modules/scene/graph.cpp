// `Graph`'s methods, which look up the node and forward to the file that does the work.
#include "keel/scene/graph.hpp"

#include "modules/scene/registration.hpp"
#include "modules/scene/sync.hpp"
#include "modules/scene/transforms.hpp"

namespace keel::scene {

using detail::Record;

namespace {

Record* resolve(detail::Tree& tree, Node node) {
  followOrigin(tree);
  return find(tree, node);
}

}  // namespace

Graph::Graph(PhysicsWorld& world) : world_(world), tree_(std::make_shared<detail::Tree>(world)) {}

Graph::~Graph() {
  for (Record& node : tree_->records) {
    if (node.alive && node.parent == nullptr) removeBodies(*tree_, node);
  }
}

Result<Node> Graph::addNode(const NodeDesc& desc) {
  constexpr const char* kCall = "Graph::addNode";
  Record* parent = resolve(*tree_, desc.parent);
  if (parent == nullptr && desc.parent != Node{}) return refuseStale(tree_.get(), kCall, "parent");
  const Result<> checked = checkTransform(*tree_, kCall, desc.name, "transform.", desc.transform);
  if (!checked) return checked.error();
  Record* node = allocate(*tree_);
  if (node == nullptr) {
    return refuse(*tree_, ErrorCode::LimitExceeded, kCall, desc.name,
                  "the graph has 16777216 nodes, which is the most");
  }
  node->name = desc.name;
  node->local = desc.transform;
  node->local.rotation = normalized(desc.transform.rotation);
  if (desc.body) node->bodyDesc = std::make_unique<BodyDesc>(*desc.body);
  if (desc.collider) node->colliderDesc = std::make_unique<ColliderDesc>(*desc.collider);
  relink(*node, parent);
  return handleOf(*tree_, node);
}

bool Graph::removeNode(Node node) {
  Record* record = resolve(*tree_, node);
  if (record == nullptr) return false;
  removeBodies(*tree_, *record);
  removeColliders(*tree_, *record);
  release(*tree_, *record);
  return true;
}

std::size_t Graph::nodeCount() const { return tree_->records.size() - tree_->freeRecords.size(); }

Result<RigidBody> Graph::addBody(Node node) {
  Record* record = resolve(*tree_, node);
  if (record == nullptr) return refuseStale(tree_.get(), "Graph::addBody");
  return detail::addBody(*tree_, *record);
}

Result<Collider> Graph::addCollider(Node node) {
  Record* record = resolve(*tree_, node);
  if (record == nullptr) return refuseStale(tree_.get(), "Graph::addCollider");
  return detail::addCollider(*tree_, *record);
}

Result<> Graph::adoptBody(Node node, BodyRef body) {
  Record* record = resolve(*tree_, node);
  if (record == nullptr) return refuseStale(tree_.get(), "Graph::adoptBody");
  return detail::adoptBody(*tree_, *record, world_->body(body));
}

bool Graph::removeBody(Node node) {
  Record* record = resolve(*tree_, node);
  return record != nullptr && detail::removeBody(*tree_, *record);
}

bool Graph::removeCollider(Node node) {
  Record* record = resolve(*tree_, node);
  if (record == nullptr) return false;
  keepColliderEdits(*tree_, *record);
  return world_->removeCollider(colliderOf(*tree_, *record));
}

Node Graph::nodeOf(std::uint64_t userData) const {
  return detail::isTag(userData) ? detail::NodeAccess::make(*tree_, userData) : Node{};
}

Node Graph::colliderNodeOf(const Party& party) const {
  return detail::isTag(party.colliderUserData) ? nodeOf(party.colliderUserData) : nodeOf(party);
}

void Graph::capturePoseTargets() {
  for (Record* node : tree_->retargeted) {
    if (std::exchange(node->retargeted, false)) node->target->previous = node->target->current;
  }
  tree_->retargeted.clear();
}

Result<> Graph::step(float dt) {
  sync();
  Result<> stepped = world_->step(dt);
  publish();
  return stepped;
}

void Graph::sync() { detail::sync(*tree_); }
void Graph::publish() { detail::publish(*tree_); }
void Graph::followRestore(const RestoreReport& report) { detail::followRestore(*tree_, report); }

}  // namespace keel::scene
