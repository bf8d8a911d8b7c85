#include "programs/sandbox/renderer.hpp"

#include <GLFW/glfw3.h>

#include <array>
#include <utility>

#include "keel/triangulate.hpp"
#include "math/unit_pose.hpp"

namespace keel::sandbox {
namespace {

bool isSurface(DebugLayer layer) {
  return layer == DebugLayer::Shapes || layer == DebugLayer::Characters;
}

// Returns a 2D primitive's outline, or no points for any other shape.
std::vector<Vec3> outlineOf(const Shape& shape) {
  if (const auto* rectangle = shape.as<Rectangle>()) {
    const Vec3 half = rectangle->halfExtents;
    return {{-half.x, -half.y}, {half.x, -half.y}, {half.x, half.y}, {-half.x, half.y}};
  }
  const auto* circle = shape.as<Circle>();
  if (circle == nullptr && shape.as<Capsule>() == nullptr) return {};
  const Capsule round = circle != nullptr ? Capsule{circle->radius} : *shape.as<Capsule>();
  std::vector<Vec3> points;
  for (const float end : {1.0F, -1.0F}) {
    for (int step = 0; step <= 16; ++step) {
      points.push_back((Quat::fromAngle(kPi * static_cast<float>(step) / 16) * Vec3{round.radius} +
                        Vec3{0, round.halfHeight}) *
                       end);
    }
  }
  return points;
}

TriangleMesh meshOf(const ColliderDesc& desc, Units units) {
  if (Result<TriangleMesh> solid = triangulate(desc.shape, {.scale = desc.scale, .units = units}))
    return *std::move(solid);
  return {};
}

TriangleMesh fanOf(const ColliderDesc& desc) {
  TriangleMesh fan{outlineOf(desc.shape)};
  for (Vec3& point : fan.vertices) point = {point.x * desc.scale.x, point.y * desc.scale.y};
  for (std::uint32_t at = 2; at < fan.vertices.size(); ++at)
    fan.indices.insert(fan.indices.end(), {0, at - 1, at});
  return fan;
}

void setLights() {
  const std::array<float, 4> ambient{0.36F, 0.37F, 0.42F, 1};
  const std::array<std::array<float, 4>, 2> directions{
      {{0.3F, 0.85F, 0.45F, 0}, {-0.7F, 0.1F, -0.5F, 0}}};
  const std::array<std::array<float, 4>, 2> colors{
      {{0.72F, 0.7F, 0.64F, 1}, {0.16F, 0.19F, 0.26F, 1}}};
  glLightModelfv(GL_LIGHT_MODEL_AMBIENT, ambient.data());
  for (GLenum light = 0; light < 2; ++light) {
    glEnable(GL_LIGHT0 + light);
    glLightfv(GL_LIGHT0 + light, GL_POSITION, directions[light].data());
    glLightfv(GL_LIGHT0 + light, GL_DIFFUSE, colors[light].data());
  }
  glEnable(GL_COLOR_MATERIAL);
  glEnable(GL_LIGHTING);
}

}  // namespace

void transformBy(const Pose& pose) {
  const Vec3 x = pose.rotation * Vec3{1, 0, 0};
  const Vec3 y = pose.rotation * Vec3{0, 1, 0};
  const Vec3 z = pose.rotation * Vec3{0, 0, 1};
  const Vec3 at = pose.position;
  const std::array<float, 16> matrix{x.x, x.y, x.z, 0, y.x,  y.y,  y.z,  0,
                                     z.x, z.y, z.z, 0, at.x, at.y, at.z, 1};
  glMultMatrixf(matrix.data());
}

// A corner's normal is that of its vertex where the surface is smooth, and otherwise its face's.
const Renderer::Solid& Renderer::solidOf(ColliderId id, const ColliderDesc& desc,
                                         const WorldOptions& options) {
  Solid& solid = solids_[id];
  solid.seen = true;
  if (solid.shape == desc.shape && solid.scale == desc.scale) return solid;

  solid = {desc.shape, desc.scale, {}, true};
  const TriangleMesh mesh =
      options.dimension == Dimension::Two && desc.shape.type() != ShapeType::Polygon
          ? fanOf(desc)
          : meshOf(desc, options.units);
  const auto faceAt = [&mesh](std::size_t corner) {
    const auto vertex = [&](std::size_t index) {
      return mesh.vertices[mesh.indices[corner - corner % 3 + index]];
    };
    return normalized(cross(vertex(1) - vertex(0), vertex(2) - vertex(0)));
  };
  std::vector<Vec3> sums(mesh.vertices.size());
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner)
    sums[mesh.indices[corner]] += faceAt(corner);
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const Vec3 smooth = normalized(sums[mesh.indices[corner]]);
    solid.triangles.push_back({dot(smooth, faceAt(corner)) > 0.96F ? smooth : faceAt(corner),
                               mesh.vertices[mesh.indices[corner]]});
  }
  return solid;
}

// A body is filled if it has lines, which also say what colour it is.
void Renderer::drawSolids(PhysicsWorld& world, bool planar) {
  BodyId last;
  for (const DebugLine& line : lines_) {
    if (!isSurface(line.layer) || std::exchange(last, line.body) == line.body) continue;
    const RigidBody body = world.body(line.body);
    if (!body.enabled()) continue;
    // Neighbours in a pile differ a little, so that they can be told apart.
    const float tint = static_cast<float>(serialOf(line.body) * 7 % 5) * 0.05F;
    const float shade = (body.type() == BodyType::Static ? 0.48F : 0.72F + tint) / 255;
    const auto channel = [shade](std::uint8_t value) { return shade * static_cast<float>(value); };
    glColor4f(channel(line.color.r), channel(line.color.g), channel(line.color.b),
              planar ? 0.42F : 1);
    for (const ColliderId id : body.colliders()) {
      const ColliderDesc desc = world.collider(id).desc();
      if (desc.sensor) continue;
      const std::vector<Corner>& corners = solidOf(id, desc, world.options()).triangles;
      if (corners.empty()) continue;
      glPushMatrix();
      transformBy(detail::unitPose(body.pose()) * detail::unitPose(desc.offset));
      glInterleavedArrays(GL_N3F_V3F, 0, corners.data());
      glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size()));
      glPopMatrix();
    }
  }
  glDisableClientState(GL_NORMAL_ARRAY);
  glDisableClientState(GL_VERTEX_ARRAY);
  std::erase_if(solids_, [](auto& entry) { return !entry.second.seen; });
  for (auto& entry : solids_) entry.second.seen = false;
}

void Renderer::drawLines(bool overlays) const {
  glBegin(GL_LINES);
  for (const DebugLine& line : lines_) {
    const bool canHide = isSurface(line.layer) || line.layer == DebugLayer::Sensors ||
                         line.layer == DebugLayer::Fields;
    if (canHide == overlays) continue;
    glColor4ub(line.color.r, line.color.g, line.color.b, line.color.a);
    glVertex3f(line.from.x, line.from.y, line.from.z);
    glVertex3f(line.to.x, line.to.y, line.to.z);
  }
  glEnd();
}

void Renderer::draw(PhysicsWorld& world, const DebugDrawOptions& options) {
  const bool planar = world.options().dimension == Dimension::Two;
  lines_.clear();
  debugDraw(
      world, [this](const DebugLine& line) { lines_.push_back(line); }, options);

  glPushAttrib(GL_ALL_ATTRIB_BITS);
  glEnable(GL_BLEND);
  glEnable(GL_LINE_SMOOTH);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  if (!planar) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 2);
    setLights();
  }
  drawSolids(world, planar);
  glDisable(GL_LIGHTING);
  glLineWidth(planar ? 1.5F : 1);
  drawLines(false);
  glDisable(GL_DEPTH_TEST);
  glLineWidth(1.5F);
  drawLines(true);
  glPopAttrib();
}

}  // namespace keel::sandbox
