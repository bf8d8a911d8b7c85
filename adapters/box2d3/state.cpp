#include "box2d3/state.hpp"

#include <mutex>

#include "box2d3/internals/assertions.hpp"
#include "box2d3/internals/contact_surface.hpp"
#include "box2d3/room.hpp"

namespace keel::box2d3 {
namespace {

// Box2D claims and frees the entries of its table of worlds with no lock.
std::mutex tableMutex;

template <class T>
std::span<const T> collect(b2BodyId body, int (*count)(b2BodyId), int (*get)(b2BodyId, T*, int),
                           detail::Vector<T>& buffer) {
  const int most = count(body);
  if (most > std::ssize(buffer)) buffer.resize(static_cast<std::size_t>(most));
  return spanOf(buffer.data(), get(body, buffer.data(), most));
}

}  // namespace

OwnedWorld::~OwnedWorld() {
  const std::lock_guard lock(tableMutex);
  if (id_.index1 != 0) b2DestroyWorld(id_);
}

Result<> OwnedWorld::create(const b2WorldDef& def) {
  const std::lock_guard lock(tableMutex);
  hookAllocatorOnce();
  filterAssertionsOnce();
  if (Result<> known = checkLibrary(); !known) return known;
  if (id_.index1 != 0) b2DestroyWorld(id_);
  id_ = trees_.createWorld(def);
  if (id_.index1 != 0) return {};
  return Error{ErrorCode::LimitExceeded,
               "Box2D 3 has room for 128 worlds in a process, and they are all in use"};
}

void State::makeRoom(const Capacity& capacity) {
  bodies.reserve(capacity.bodies);
  colliders.reserve(capacity.colliders);
  joints.reserve(capacity.joints);
  pieces.reserve(capacity.colliders + 1);
  damped.reserve(planar::movableBodiesOf(capacity));

  // These hold one body's, and a floor may have all of the contacts.
  constexpr std::size_t kUsualMost = 64;
  contactScratch.reserve(capacity.contacts);
  planar::reserveEach(kUsualMost, shapeScratch, jointScratch, cornerScratch);
  growWorld(*this, capacity);
}

void State::shrinkToFit() {
  bodies.shrinkToFit();
  joints.shrinkToFit();
  pieces.shrinkToFit([this](const Piece& piece) { return colliders.find(piece.collider); });
  colliders.shrinkToFit();
  damped.shrink_to_fit();
  planar::releaseEach(contactScratch, shapeScratch, jointScratch, cornerScratch);
}

std::span<const b2ContactData> State::contactsOf(b2BodyId body) {
  return collect(body, b2Body_GetContactCapacity, b2Body_GetContactData, contactScratch);
}

std::span<const b2ShapeId> State::shapesOf(b2BodyId body) {
  return collect(body, b2Body_GetShapeCount, b2Body_GetShapes, shapeScratch);
}

std::span<const b2JointId> State::jointsOf(b2BodyId body) {
  return collect(body, b2Body_GetJointCount, b2Body_GetJoints, jointScratch);
}

}  // namespace keel::box2d3
