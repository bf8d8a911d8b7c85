// Lists a state's contents as an image.
#include "snapshot/image.hpp"
#include "snapshot/state_hash.hpp"

namespace keel::detail {
namespace {

template <class Record, class F>
auto listOf(const Table<Record>& table, F&& save) {
  std::vector<decltype(save(Record{}))> saved;
  saved.reserve(table.size());
  table.forEach([&](const Record& record) { saved.push_back(save(record)); });
  return saved;
}

SavedBody savedBody(const BodyRecord& body, const Motion& motion) {
  return {.id = body.id,
          .name = std::string(body.label()),
          .position = motion.gamePosition,
          .rotation = motion.pose.rotation,
          .linearVelocity = motion.gameLinear,
          .angularVelocity = motion.angular,
          .siPosition = motion.pose.position,
          .siLinearVelocity = motion.linear,
          .sleeping = body.asleep,
          .reportedSleeping = body.reportedAsleep,
          .settings = *body.settings,
          .massProperties = *body.mass,
          .ignoredBodies = {body.ignored.begin(), body.ignored.end()},
          .userData = body.userData};
}

void addPending(const State& state, Image& image) {
  for (const Command& command : state.commands) {
    if (command.id) image.commands.push_back(command);
  }
  for (const TickMove& tickMove : state.tickMoves) {
    if (tickMove.id) image.tickMoves.push_back(tickMove);
  }
  for (const ActiveBody& entry : state.active) {
    if (entry.id)
      image.active.push_back({entry.id, entry.turned, entry.mustPublish, entry.teleported});
  }
  for (const ColliderId id : state.edited) {
    if (state.colliders.find(id) != nullptr) image.edited.push_back(id);
  }
  image.removedColliders = state.removedColliders;
  image.fallen = state.fallen;
}

}  // namespace

Image imageOf(const State& state, const Configuration& configuration) {
  Image image{
      .bodies = listOf(
          state.bodies,
          [&state](const BodyRecord& body) { return savedBody(body, state.motionOf(body)); }),
      .colliders = listOf(state.colliders,
                          [](const ColliderRecord& collider) {
                            return SavedCollider{collider.id, collider.body, collider.authored()};
                          }),
      .joints =
          listOf(state.joints,
                 [](const JointRecord& joint) {
                   return SavedJoint{joint.id, joint.spec->desc, joint.nearAngle, joint.nearLimit};
                 }),
      .materials = listOf(state.materials,
                          [](const MaterialRecord& material) {
                            return SavedMaterial{material.id, *material.desc};
                          }),
      .fields = listOf(state.fields,
                       [](const FieldRecord& field) {
                         return SavedField{field.id, *field.desc, field.editedFor};
                       }),
      .characters = listOf(state.characters,
                           [](const CharacterRecord& character) {
                             return SavedCharacter{character.id, character.body,
                                                   character.spec->desc, character.groundState};
                           }),
      .contacts = state.contacts.sorted(),
      .triggers = state.triggers.sorted(),
      .brokenJoints = {state.brokenJoints.words.begin(), state.brokenJoints.words.end()},
      .gravity = state.gameGravity,
      .siGravity = state.gravity,
      .origin = state.origin,
      .stepCount = state.stepCount,
      .time = state.time,
      .lastDt = state.lastDt,
      .geometryRevision = state.geometryRevision,
      .bodyIds = state.bodies.counters(),
      .colliderIds = state.colliders.counters(),
      .jointIds = state.joints.counters(),
      .materialIds = state.materials.counters(),
      .fieldIds = state.fields.counters(),
      .characterIds = state.characters.counters(),
      .options = configuration,
      .stateHash = hashOf(state),
  };
  addPending(state, image);
  return image;
}

}  // namespace keel::detail
