// Walks a world's objects, and picks each one's layer and colour.
#include "keel/debug_draw.hpp"

#include <algorithm>

#include "contacts/rules.hpp"
#include "core/access.hpp"
#include "debug/marks.hpp"
#include "kinds/fields/kind.hpp"

namespace keel {

using namespace detail;

namespace {

class Drawing {
 public:
  Drawing(World& world, const Canvas& canvas, const DebugDrawOptions& options)
      : world_(world),
        state_(world.state),
        canvas_(canvas),
        options_(options),
        colors_(options.palette) {}

  void draw() {
    if (shows(DebugLayer::Sensors)) {
      for (const Pair pair : state_.triggers.sorted()) occupied_.push_back(pair.a);
    }
    state_.bodies.forEach([this](const BodyRecord& body) { drawBody(body); });
    if (shows(DebugLayer::Joints)) {
      state_.joints.forEach([this](const JointRecord& joint) {
        drawJoint({canvas_, DebugLayer::Joints, colors_.joint, joint.spec->desc.bodyA},
                  colors_.jointLimit, state_, joint);
      });
    }
    if (shows(DebugLayer::Fields)) {
      Fields::table(state_).forEach([this](const FieldRecord& field) {
        drawField({canvas_, DebugLayer::Fields,
                   field.desc->enabled ? colors_.field : colors_.disabledBody},
                  world_, *field.desc);
      });
    }
    for (const VehicleMotion& vehicle : vehicleMotions(state_)) {
      if (!shows(DebugLayer::Vehicles)) break;
      drawVehicle({canvas_, DebugLayer::Vehicles, colors_.wheel, vehicle.id}, colors_.slidingWheel,
                  world_, vehicle);
    }
    const bool canAsk = !world_.failure && world_.activity != Activity::Solving &&
                        world_.capabilities.queries.contains(QueryType::Overlap);
    if (shows(DebugLayer::Contacts) && canAsk) {
      for (const Pair pair : state_.contacts.sorted())
        drawContact({canvas_, DebugLayer::Contacts, colors_.contact}, world_, pair);
    }
  }

 private:
  bool shows(DebugLayer layer) const { return options_.layers.contains(layer); }

  std::optional<Ground> groundOf(const BodyRecord& body) const {
    return HandleAccess::make<Character>(world_, body.id).ground();
  }

  Color colorOf(const BodyRecord& body, const ColliderRecord& collider) const {
    if (body.id == options_.highlighted) return colors_.highlight;
    if (!body.settings->enabled) return colors_.disabledBody;
    if (collider.desc().sensor) {
      return std::ranges::binary_search(occupied_, collider.id) ? colors_.occupiedSensor
                                                                : colors_.sensor;
    }
    if (body.controller) return groundOf(body) ? colors_.character : colors_.airborneCharacter;
    if (body.dynamic()) return body.asleep ? colors_.sleepingBody : colors_.awakeBody;
    return body.settings->type == BodyType::Static ? colors_.staticBody : colors_.kinematicBody;
  }

  void drawCollider(const BodyRecord& body, const ColliderRecord& collider) const {
    const ColliderDesc& desc = collider.desc();
    const DebugLayer layer = desc.sensor       ? DebugLayer::Sensors
                             : body.controller ? DebugLayer::Characters
                                               : DebugLayer::Shapes;
    const Pose pose = state_.poseOf(collider);
    const Bounds bounds = transformed(collider.spec->shape.bounds, pose);
    if (desc.filter.groups == 0 || !shows(layer) ||
        !overlaps(canvas_.view, grown(bounds, 2 * canvas_.mark)))
      return;
    const Pen pen{canvas_, layer, colorOf(body, collider), body.id};
    drawOutline(pen.in(pose), collider.spec->shape.solver);
    if (!desc.oneWay) return;
    const Vec3 side = *solidSideOf(world_, collider, 0);
    pen.arrow(bounds.center(), bounds.center() + side * (2 * canvas_.mark));
  }

  void drawBody(const BodyRecord& body) const {
    for (const ColliderId id : body.colliders) drawCollider(body, state_.colliders[id]);
    if (!body.settings->enabled) return;
    const Motion& motion = state_.motionOf(body);
    const Vec3 pivot = pivotOf(body, motion);
    if (body.dynamic() && shows(DebugLayer::CentersOfMass)) {
      Pen{canvas_,
          DebugLayer::CentersOfMass,
          colors_.centerOfMass,
          body.id,
          {pivot, motion.frame().rotation}}
          .star({}, canvas_.mark / 2);
    }
    if (shows(DebugLayer::Velocities) && motion.linear != Vec3{}) {
      Pen{canvas_, DebugLayer::Velocities, colors_.velocity, body.id}.arrow(
          pivot, pivot + motion.linear * options_.velocitySeconds);
    }
    if (const auto ground =
            body.controller && shows(DebugLayer::Characters) ? groundOf(body) : std::nullopt) {
      const Vec3 point = ground->point * world_.si.length;
      Pen{canvas_, DebugLayer::Characters, colors_.character, body.id}.arrow(
          point, point + ground->normal * (2 * canvas_.mark));
    }
  }

  World& world_;
  const State& state_;
  const Canvas& canvas_;
  const DebugDrawOptions& options_;
  const DebugPalette& colors_;
  std::vector<ColliderId> occupied_;  // in ascending id
};

Bounds viewOf(const World& world, const std::optional<Aabb>& view) {
  constexpr Vec3 kEverywhere{kInfinity, kInfinity, kInfinity};
  if (!view) return {-kEverywhere, kEverywhere};
  Bounds bounds{view->low * world.si.length, view->high * world.si.length};
  if (world.dimension == Dimension::Two)
    bounds = {{bounds.low.x, bounds.low.y, -kInfinity}, {bounds.high.x, bounds.high.y, kInfinity}};
  return bounds;
}

bool checkDrawing(const World& world, bool hasSink, const DebugDrawOptions& options,
                  Checker& check) {
  return (hasSink || check.invalid("sink", "is empty; it must be a function")) &&
         check.number("markSize", options.markSize, nonNegative(limits::kMaxSize),
                      world.si.length) &&
         check.number("velocitySeconds", options.velocitySeconds, nonNegative(limits::kMaxFactor));
}

}  // namespace

void debugDraw(const PhysicsWorld& world, const std::function<void(const DebugLine&)>& sink,
               const DebugDrawOptions& options) {
  constexpr float kMarkMeters = 0.25F;
  World& inner = worldOf(world);
  Checker check("debugDraw");
  if (!checkDrawing(inner, sink != nullptr, options, check))
    return inner.diagnostics.report(check.error());

  const float toSi = inner.si.length;
  const Canvas canvas{sink, viewOf(inner, options.view),
                      options.markSize ? *options.markSize * toSi : kMarkMeters, toSi,
                      inner.dimension == Dimension::Two};
  const ReadOnlyScope reading(inner);
  Drawing(inner, canvas, options).draw();
}

}  // namespace keel
