#include "viewport.hpp"

#include <algorithm>

#include "math/unit_pose.hpp"
#include "model.hpp"
#include "picking.hpp"
#include "strokes.hpp"

namespace keel::detail::panel {
namespace {

GripScene sceneOf(const Model& model, const Stage& stage, const Projection& view) {
  return {stage, view, model.selectedKeys(), stage.world.options().dimension == Dimension::Two};
}

std::vector<Grip> gripsOf(Model& model, PhysicsWorld& world, const Projection& view) {
  std::vector<Grip> grips;
  if (model.session.selection.empty()) return grips;
  const Stage stage = model.simulation(world);
  const GripScene scene = sceneOf(model, stage, view);
  addJointGrips(scene, grips);
  if (model.tool == Tool::Move) addMoveGrips(scene, grips);
  if (model.tool == Tool::Turn) addTurnGrips(scene, grips);
  if (model.tool == Tool::Resize) addResizeGrips(scene, grips);
  return grips;
}

}  // namespace

void Viewport::press(Model& model, PhysicsWorld& world, const Pointer& pointer, const Grip* grip) {
  pressedAt_ = pointer.pixel;
  hasMoved_ = isBoxing_ = false;
  clicked_ = {};
  if (grip != nullptr && !pointer.extends) return beginEditing(model, world, *grip);

  const Stage stage = model.simulation(world);
  const std::optional<Pick> picked = pick(stage, *view_, pointer.pixel);
  if (picked) clicked_ = picked->object;
  const RigidBody body = world.body(clicked_.body);
  const bool isDynamic = body.valid() && body.type() == BodyType::Dynamic;

  // A static body must be selected before it can be dragged, or a box could not begin on the
  // ground.
  const bool isSelected = model.isSelected(clicked_);
  const bool drags = model.tool == Tool::Pull
                         ? isDynamic
                         : model.tool == Tool::Move && picked &&
                               (isSelected || !body.valid() || body.type() != BodyType::Static);
  isBoxing_ = pointer.extends || !drags;
  if (isBoxing_) return;
  if (!isSelected) model.select(clicked_);
  if (model.tool == Tool::Move)
    return beginEditing(model, world, bodilyGrip(sceneOf(model, stage, *view_), picked->point));
  const bool planar = world.options().dimension == Dimension::Two;
  pull_ = Pull{body, inverse(unitPose(body.pose())) * picked->point, picked->point,
               planar ? Vec3{0, 0, 1} : view_->rayThrough(pointer.pixel).direction};
}

void Viewport::beginEditing(Model& model, PhysicsWorld& world, const Grip& grip) {
  editing_ = Editing{GripDrag(grip, *view_, *pressedAt_)};
  grip.plan(model.simulation(world), editing_->inWorld);
  if (const std::optional<Stage> level = model.level()) grip.plan(*level, editing_->inLevel);
  for (const PanelSelection object : model.session.selection) {
    if (const RigidBody body = world.body(object.body);
        body.valid() && body.type() == BodyType::Dynamic)
      editing_->held.emplace_back(body, body.pose());
  }
  model.session.history.endGesture();
  wasUnsaved_ = model.session.unsaved;
}

void Viewport::edit(Model& model, PhysicsWorld& world, const Pointer& pointer) {
  const Amount amount = editing_->drag.follow(*view_, pointer.pixel, pointer.snap);
  const bool holds = !model.paused && !editing_->held.empty();
  if (!holds && amount == editing_->made.value_or(Amount{})) return;
  for (const auto& entry : editing_->held) {
    const RigidBody body = world.body(entry.first);
    if (!holds || !body.valid()) continue;
    body.teleport(entry.second.position, entry.second.rotation);
    body.setLinearVelocity({});
    body.setAngularVelocity({});
  }

  // The host's `onEdit` may clear the panel, and this with it.
  if (model.edit(world,
                 {editing_->inWorld.changesFor(amount), editing_->inLevel.changesFor(amount)}) &&
      editing_)
    editing_->made = amount;
}

void Viewport::release(Model& model, PhysicsWorld& world, const Pointer& pointer) {
  if (isBoxing_ && hasMoved_) {
    std::vector<PanelSelection> inside =
        pickWithin(model.simulation(world), *view_, *pressedAt_, pointer.pixel);
    if (pointer.extends)
      inside.insert(inside.begin(), model.session.selection.begin(), model.session.selection.end());
    model.selectAll(inside);
  } else if (!hasMoved_ && (isBoxing_ || clicked_ != PanelSelection{})) {
    pointer.extends ? model.toggle(clicked_) : model.select(clicked_);
  }
  pressedAt_.reset();
  editing_.reset();
  pull_.reset();
  isBoxing_ = false;
}

std::vector<Stroke> Viewport::update(Model& model, PhysicsWorld& world, const Projection& view,
                                     const Pointer& pointer) {
  constexpr float kDragThreshold = 3;
  view_ = view;
  std::string_view hovered;
  if (!pressedAt_ && pointer.isOver) {
    const std::vector<Grip> grips = gripsOf(model, world, view);
    const Grip* grip = gripAt(grips, view, pointer.pixel);
    if (grip != nullptr) hovered = grip->label;
    if (pointer.isHeld) press(model, world, pointer, grip);
  }
  if (pressedAt_) hasMoved_ = hasMoved_ || length(pointer.pixel - *pressedAt_) > kDragThreshold;
  if (pressedAt_ && pointer.cancels) {
    const bool undoes = editing_ && editing_->made;
    editing_.reset();
    isBoxing_ = false;
    hasMoved_ = true;
    if (undoes && model.applyHistory(world, PanelEditCause::Undo)) {
      model.session.history.forgetUndone();
      model.session.unsaved = wasUnsaved_;
    }
  }
  if (editing_) hovered = editing_->drag.grip().label;
  if (editing_ && hasMoved_) edit(model, world, pointer);
  if (pull_) {
    pull_->target =
        view.pointOn(pointer.pixel, pull_->target, pull_->normal).value_or(pull_->target);
  }
  if (pressedAt_ && !pointer.isHeld) release(model, world, pointer);
  if (!hovered.empty()) model.hovered = hovered;

  std::vector<Stroke> strokes;
  markObjects(model.simulation(world), view, model.session.selection, strokes);
  const Color highlight = DebugPalette{}.highlight;
  for (Grip& grip : gripsOf(model, world, view)) {
    if (grip.label == hovered) grip.color = highlight;
    for (Stroke& stroke : strokesOf(grip, view)) strokes.push_back(std::move(stroke));
  }
  if (isBoxing_ && hasMoved_) {
    const Vec3 a = *pressedAt_;
    const Vec3 b = pointer.pixel;
    strokes.push_back({{a, {b.x, a.y}, b, {a.x, b.y}, a}, highlight, 1});
  }
  if (pull_ && world.body(pull_->body).valid()) {
    if (const auto end = view.pixelOf(unitPose(world.body(pull_->body).pose()) * pull_->onBody))
      strokes.push_back({{*end, pointer.pixel}, highlight, 1});
  }
  return strokes;
}

// A force leaves nothing behind in the timeline's snapshots, as a joint would. The spring is soft
// enough to be stable at a body's corner, where the effective mass is several times lower.
void Viewport::applyPull(PhysicsWorld& world) const {
  constexpr float kStiffness = 120;
  constexpr float kDamping = 14;
  const RigidBody body = world.body(pull_ ? pull_->body : BodyId{});
  if (!body.valid() || body.type() != BodyType::Dynamic || !hasMoved_) return;
  const Vec3 point = unitPose(body.pose()) * pull_->onBody;
  const Vec3 pull = (pull_->target - point) * kStiffness - body.velocityAtPoint(point) * kDamping;
  body.applyForceAtPoint(pull * body.mass(), point);
}

}  // namespace keel::detail::panel
