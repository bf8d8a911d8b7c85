// Text to descriptions. No world is involved.
#include "keel/io/scene_file.hpp"

#include <cmath>
#include <string>

#include "conformance/fixture.hpp"
#include "io/scratch_file.hpp"

namespace keel::io {
namespace {

using conformance::ScratchFile;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

Scene parsed(std::string_view text) {
  Result<Scene> scene = parseScene(text);
  EXPECT_TRUE(scene) << scene.error().message;
  return scene ? *scene : Scene{};
}

std::string withBody(const std::string& body, int dimension = 3) {
  return R"({"dimension": )" + std::to_string(dimension) + R"(, "bodies": [)" + body + "]}";
}

std::string withCollider(const std::string& keys, int dimension = 3) {
  return withBody(R"({"colliders": [{)" + keys + "}]}", dimension);
}

std::string refusal(std::string_view text, ErrorCode code = ErrorCode::InvalidArgument,
                    const ReadOptions& options = {}) {
  const Result<Scene> scene = parseScene(text, options);
  EXPECT_FALSE(scene) << text;
  EXPECT_EQ(scene.error().code, code) << scene.error().message;
  return scene.error().message;
}

TEST(SceneFile, NullIsAHoleAmongHeightsAndNowhereElse) {
  const auto withHeights = [](const std::string& keys) {
    return withCollider(R"("shape": {"type": "height-field", "columns": 2, "rows": 2, )" + keys +
                        "}");
  };
  const Scene scene = parsed(withHeights(R"("heights": [1, null, 2, 3])"));
  EXPECT_EQ(scene.bodies.at(0).colliders.at(0).desc.shape,
            Shape(HeightField{2, 2, {1, kHole, 2, 3}}));
  EXPECT_THAT(refusal(withHeights(R"("heights": [1, true])")), HasSubstr("or null for a hole"));
  EXPECT_THAT(refusal(withHeights(R"("heights": [], "scale": [1, null, 1])")),
              HasSubstr("scale[1] is null; it must be a number"));
}

TEST(SceneFile, ReadsEveryWorldOption) {
  const WorldOptions options = parsed(R"({
    "$schema": "any", "version": 1, "gravity": [1, -2], "determinism": "same-platform",
    "sleeping": {"enabled": false, "linearThreshold": 1, "angularThreshold": 2, "seconds": 3},
    "units": {"metersPerLength": 0.01, "kilogramsPerMass": 2},
    "plane": {"origin": [1, 2, 3], "normal": [0, 1, 0], "xAxis": [0, 0, 1]},
    "destroyBelowHeight": -5, "bounceThreshold": 0.5, "solverIterations": 7,
    "dispatch": "manual", "threads": 3, "dimension": 2})")
                                   .options;
  EXPECT_EQ(options.dimension, Dimension::Two);
  EXPECT_EQ(options.gravity, (Vec3{1, -2}));
  EXPECT_EQ(options.determinism, Determinism::SamePlatform);
  EXPECT_EQ(options.sleeping, (Sleeping{false, 1.0F, 2.0F, 3.0F}));
  EXPECT_EQ(options.units, (Units{0.01F, 2}));
  EXPECT_EQ(options.plane, (SimulationPlane{{1, 2, 3}, {0, 1, 0}, {0, 0, 1}}));
  EXPECT_EQ(options.destroyBelowHeight, -5.0F);
  EXPECT_EQ(options.bounceThreshold, 0.5F);
  EXPECT_EQ(options.solverIterations, 7);
  EXPECT_EQ(options.dispatch, Dispatch::Manual);
  EXPECT_EQ(options.threads, 3);
}

TEST(SceneFile, ReadsEveryFieldOfAMaterial) {
  const Scene scene = parsed(R"({"dimension": 3, "materials": [{}, {
    "name": "ice", "friction": 0.1, "restitution": 0.2, "density": 900, "rollingFriction": 3,
    "spinningFriction": 4, "frictionCombine": "geometric-mean", "restitutionCombine": "maximum"}]})");
  const MaterialDesc ice{"ice", 0.1F, 0.2F, 900.0F, Combine::GeometricMean, Combine::Maximum,
                         3.0F,  4.0F};
  EXPECT_THAT(scene.materials, testing::ElementsAre(MaterialDesc{}, ice));
}

TEST(SceneFile, ReadsEveryFieldOfABody) {
  const Scene scene = parsed(withBody(R"({"name": "other"}, {
    "name": "cart", "type": "kinematic-velocity", "position": [1, 2, 3], "rotation": [0, 1, 0, 0],
    "linearVelocity": [4, 5, 6], "angularVelocity": [7, 8, 9], "mass": 10,
    "centerOfMass": [0, 1, 0], "inertia": [[1, 2, 3], [4, 5, 6], [7, 8, 9]], "linearDamping": 0.1,
    "angularDamping": 0.2, "gravityScale": -1, "ccd": "speculative", "ccdPredictionDistance": 0.3,
    "lockTranslation": {"x": true}, "lockRotation": {"y": true, "z": true}, "canSleep": false,
    "sleeping": true, "enabled": false, "userData": 18446744073709551615, "ignores": ["other"]})"));
  const BodyDesc cart{.name = "cart",
                      .type = BodyType::KinematicVelocity,
                      .position = {1, 2, 3},
                      .rotation = {0, 1, 0, 0},
                      .linearVelocity = {4, 5, 6},
                      .angularVelocity = {7, 8, 9},
                      .mass = 10.0F,
                      .centerOfMass = Vec3{0, 1, 0},
                      .inertia = Mat3{{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}},
                      .linearDamping = 0.1F,
                      .angularDamping = 0.2F,
                      .gravityScale = -1,
                      .ccd = CcdMode::Speculative,
                      .ccdPredictionDistance = 0.3F,
                      .lockTranslation = {.x = true},
                      .lockRotation = {.y = true, .z = true},
                      .canSleep = false,
                      .sleeping = true,
                      .enabled = false,
                      .userData = UINT64_MAX};
  EXPECT_THAT(scene.bodies,
              testing::ElementsAre(SceneBody{{.name = "other"}}, SceneBody{cart, {}, {"other"}}));
}

TEST(SceneFile, ReadsEveryFieldOfACollider) {
  const Scene scene = parsed(withCollider(R"(
    "shape": {"radius": 1, "type": "sphere"}, "scale": [2, 2, -2], "friction": 0.1,
    "offset": {"position": [1, 2, 3], "rotation": [1, 0, 0, 0]}, "restitution": 0.2, "density": 3,
    "sensor": true, "filter": {"groups": 9223372036854775809, "mask": "0xFFFFFFFFFFFFFFFE"},
    "oneWay": [0, 1, 0], "surfaceVelocity": [4, 0, 0], "userData": "9007199254740993",
    "contactHook": true)"));
  const ColliderDesc expected{.shape = Sphere{1},
                              .offset = {{1, 2, 3}, {1, 0, 0, 0}},
                              .scale = {2, 2, -2},
                              .friction = 0.1F,
                              .restitution = 0.2F,
                              .density = 3.0F,
                              .sensor = true,
                              .filter = {0x8000000000000001, 0xFFFFFFFFFFFFFFFE},
                              .oneWay = Vec3{0, 1, 0},
                              .surfaceVelocity = {4, 0, 0},
                              .userData = 9007199254740993,
                              .contactHook = true};
  EXPECT_EQ(scene.bodies.at(0).colliders.at(0).desc, expected);
}

TEST(SceneFile, ReadsEveryShape) {
  const std::vector<Vec3> points{{1, 2}, {3, 4, 5}};
  const std::vector<std::pair<std::string, Shape>> shapes{
      {R"("circle", "radius": 1)", Circle{1}},
      {R"("rectangle", "halfExtents": [1, 2])", Rectangle{{1, 2}}},
      {R"("polygon", "points": [[1, 2], [3, 4, 5]])", Polygon{points}},
      {R"("polyline", "points": [[1, 2], [3, 4, 5]])", Polyline{points}},
      {R"("chain", "points": [[1, 2], [3, 4, 5]])", Chain{points}},
      {R"("capsule", "radius": 1, "halfHeight": 2)", Capsule{1, 2}},
      {R"("sphere", "radius": 1)", Sphere{1}},
      {R"("box", "halfExtents": [1, 2, 3])", Box{{1, 2, 3}}},
      {R"("cylinder", "radius": 1, "halfHeight": 2)", Cylinder{1, 2}},
      {R"("cone", "radius": 1, "halfHeight": 2)", Cone{1, 2}},
      {R"("convex-hull", "points": [[1, 2], [3, 4, 5]])", ConvexHull{points}},
      {R"("triangle-mesh", "vertices": [[1, 2], [3, 4, 5]], "indices": [0, 1.0])",
       TriangleMesh{points, {0, 1}}},
      {R"("height-field", "columns": 2, "rows": 1, "heights": [3, -4], "scale": [5, 6, 7])",
       HeightField{2, 1, {3, -4}, {5, 6, 7}}}};
  for (const auto& [keys, shape] : shapes) {
    const Scene scene = parsed(withCollider(R"("shape": {"type": )" + keys + "}", 2));
    EXPECT_EQ(scene.bodies.at(0).colliders.at(0).desc.shape, shape) << keys;
  }
}

std::string withJoint(const std::string& keys) {
  return R"({"dimension": 2, "bodies": [{"name": "a"}, {"name": "b"}], "joints": [{)" + keys +
         "}]}";
}

std::string withField(const std::string& keys) {
  return R"({"dimension": 2, "fields": [{)" + keys + "}]}";
}

TEST(SceneFile, ReadsEveryFieldOfAJoint) {
  const Scene scene = parsed(withJoint(R"("bodyA": "a", "bodyB": null}, {
    "name": "pin", "bodyA": "b", "bodyB": "a", "anchor": [1, 2], "anchorA": [3, 4],
    "anchorB": [5, 6], "frames": {"onA": {"position": [7, 8]}, "onB": {"rotation": 1}},
    "collide": true, "breakForce": 9, "breakTorque": 10, "userData": 11)"));
  const JointDesc pin{.name = "pin",
                      .anchor = Vec3{1, 2},
                      .anchorA = Vec3{3, 4},
                      .anchorB = Vec3{5, 6},
                      .frames = JointFrames{{{7, 8}}, {{}, Quat::fromAngle(1)}},
                      .collide = true,
                      .breakForce = 9,
                      .breakTorque = 10,
                      .userData = 11};
  EXPECT_EQ(scene.joints, (std::vector<SceneJoint>{{{}, "a"}, {pin, "b", "a"}}));
}

TEST(SceneFile, ReadsEveryKindOfJoint) {
  const std::vector<std::pair<std::string, JointKind>> kinds{
      {R"("fixed")", FixedJoint{}},
      {R"("hinge", "axis": [0, 0, -1], "limits": {"min": -1, "max": 2},
          "motor": {"targetVelocity": 3, "targetPosition": 4, "maxEffort": 5})",
       HingeJoint{{0, 0, -1}, Limits{-1, 2}, Motor{3, 4.0F, 5}}},
      {R"("slider", "axis": [0, 1], "limits": {"min": "-infinity", "max": "Infinity"},
          "motor": {"maxEffort": "infinity"})",
       SliderJoint{{0, 1}, Limits{-kInfinity, kInfinity}, Motor{}}},
      {R"("rope", "maxLength": 1)", RopeJoint{1}},
      {R"("spring", "restLength": 1, "stiffness": 2, "damping": 3)", SpringJoint{1, 2, 3}},
      {R"("spherical", "axis": [1, 0, 0], "coneHalfAngle": 1, "twist": {"min": 2, "max": 3})",
       SphericalJoint{{1, 0, 0}, 1.0F, Limits{2, 3}}},
      {R"("general", "linear": {"y": {"limits": {"min": 1, "max": 2},
                                      "softness": {"stiffness": 3, "damping": 4}}},
          "angular": {"x": {"drive": {"targetPosition": 1, "targetVelocity": 2, "stiffness": 3,
                                      "damping": 4, "maxEffort": 5, "mode": "acceleration"}}},
          "distance": {"limits": {"min": 0, "max": "infinity"}},
          "swing": {"axis": "z", "limits": {"min": 1, "max": 2}, "softness": {"damping": 3}})",
       GeneralJoint{{{{}, {Limits{1, 2}, Softness{3, 4}}}},
                    {{{.drive = Drive{1, 2, 3, 4, 5, DriveMode::Acceleration}}}},
                    RadialLimit{.limits = {0, kInfinity}},
                    RadialLimit{Axis::Z, {1, 2}, Softness{0, 3}}}}};
  for (const auto& [keys, kind] : kinds) {
    const Scene scene = parsed(withJoint(R"("bodyA": "a", "kind": {"type": )" + keys + "}"));
    EXPECT_EQ(scene.joints.at(0).desc.kind, kind) << keys;
    EXPECT_EQ(parsed(*formatScene(scene)).joints, scene.joints) << keys;
  }
}

TEST(SceneFile, ReadsEveryFieldOfAForceField) {
  const Scene scene = parsed(withField(R"(
    "name": "pool", "law": {"type": "drag", "coefficient": 1}, "effect": "acceleration",
    "volume": {"shape": {"type": "circle", "radius": 2}, "pose": {"position": [3, 4]}, "falloff": 5},
    "mask": 6, "wakesSleepers": true, "enabled": false, "userData": 7)"));
  EXPECT_EQ(scene.fields.at(0),
            (FieldDesc{"pool", DragField{1}, FieldEffect::Acceleration,
                       FieldVolume{Circle{2}, {{3, 4}}, 5}, 6, true, false, 7}));
}

TEST(SceneFile, VersionOneHasYUpAndWalkingCharacters) {
  const WorldOptions old = parsed(R"({"dimension": 2, "gravity": [0, 9]})").options;
  EXPECT_EQ(old.up, (Vec3{0, 1}));
  EXPECT_EQ(old.characterMode, CharacterMode::Walking);
  const WorldOptions unset = parsed(R"({"version": 2, "dimension": 2})").options;
  EXPECT_FALSE(unset.up || unset.characterMode);
  const Scene scene =
      parsed(R"({"version": 2, "dimension": 2, "up": [0, -1], "characterMode": "top-down",
    "characters": [{"mode": "walking", "crushForce": 1, "up": [2, 3], "facing": [4, 5],
                    "hitBoxes": [{"shape": {"type": "circle", "radius": 6}, "sensor": true}]}]})");
  EXPECT_EQ(scene.options.up, (Vec3{0, -1}));
  EXPECT_EQ(scene.options.characterMode, CharacterMode::TopDown);
  EXPECT_EQ(scene.characters.at(0),
            (CharacterDesc{.mode = CharacterMode::Walking,
                           .crushForce = 1,
                           .up = Vec3{2, 3},
                           .facing = Vec3{4, 5},
                           .hitBoxes = {{.shape = Circle{6}, .sensor = true}}}));
}

TEST(SceneFile, ReadsEveryFieldOfACharacter) {
  const Scene scene = parsed(R"({"dimension": 2, "characters": [{
    "name": "hero", "position": [1, 2], "radius": 3, "height": 4,
    "shape": {"type": "circle", "radius": 5}, "slopeLimit": 6, "stepHeight": 7, "skinWidth": 8,
    "groundSnap": 9, "mass": 10, "maxPushForce": 11, "ridePlatforms": false,
    "filter": {"groups": 12, "mask": 13}, "userData": 14}]})");
  EXPECT_EQ(
      scene.characters.at(0),
      (CharacterDesc{"hero", {1, 2}, 3, 4, Circle{5}, 6, 7, 8, 9, 10, 11, false, {12, 13}, 14}));
}

TEST(SceneFile, ReadsEveryLaw) {
  const std::vector<std::pair<std::string, FieldLaw>> laws{
      {R"("uniform", "value": [1, 2])", UniformField{{1, 2}}},
      {R"("drag", "coefficient": 1)", DragField{1}},
      {R"("wind", "velocity": [1, 2], "coefficient": 3)", WindField{{1, 2}, 3}},
      {R"("radial", "center": [1, 2], "strength": -3, "minDistance": 4)",
       RadialField{{1, 2}, -3, 4.0F}},
      {R"("vortex", "center": [1, 2], "axis": [0, 0, -1], "strength": 3, "minDistance": 4)",
       VortexField{{1, 2}, {0, 0, -1}, 3, 4.0F}},
      {R"("turbulence", "amplitude": 1, "wavelength": 2, "frequency": 3, "seed": "0x4")",
       TurbulenceField{1, 2.0F, 3, 4}},
      {R"("custom", "name": "tide")", CustomField{"tide"}}};
  for (const auto& [keys, law] : laws) {
    EXPECT_EQ(parsed(withField(R"("law": {"type": )" + keys + "}")).fields.at(0).law, law) << keys;
  }
}

TEST(SceneFile, AFaultInAJointOrFieldGivesItsPath) {
  const auto ofKind = [](const std::string& kind) {
    return refusal(withJoint(R"("bodyA": "a", "kind": )" + kind));
  };
  EXPECT_EQ(refusal(withJoint("")), "line 1: joints[0].bodyA is missing");
  EXPECT_THAT(refusal(withJoint(R"("bodyA": "a", "bodyB": "B")")),
              StartsWith(R"(line 1: joints[0].bodyB is "B"; none of the bodies has that name)"));
  EXPECT_THAT(ofKind(R"("hinge")"), HasSubstr(R"(kind is "hinge"; it must be an object, such as)"));
  EXPECT_THAT(ofKind(R"({"type": "weld"})"), HasSubstr(R"(joints[0].kind.type is "weld")"));
  EXPECT_THAT(ofKind(R"({"type": "fixed", "motor": {}})"), HasSubstr("motor is an unknown key"));
  EXPECT_THAT(ofKind(R"({"type": "hinge", "limits": {"max": 1}})"),
              HasSubstr("joints[0].kind.limits.min is missing"));
  EXPECT_THAT(ofKind(R"({"type": "hinge", "limits": {"min": null, "max": 1}})"),
              HasSubstr(R"(min is null; it must be a number, "infinity" or "-infinity")"));
  EXPECT_THAT(ofKind(R"({"type": "rope", "maxLength": "infinity"})"), HasSubstr("be a number"));
  EXPECT_EQ(refusal(withField(R"("law": {"type": "drag"})")),
            "line 1: fields[0].law.coefficient is missing");
}

TEST(SceneFile, TakesShortFormsOnlyIn2d) {
  const SceneBody body = parsed(withBody(R"({
    "position": [1, 2], "rotation": 0.5, "angularVelocity": -3, "inertia": 4, "mass": null,
    "colliders": [{"shape": {"type": "circle", "radius": 1}, "scale": [2, 2]}]})",
                                         2))
                             .bodies.at(0);
  EXPECT_EQ(body.desc, (BodyDesc{.position = {1, 2},
                                 .rotation = Quat::fromAngle(0.5F),
                                 .angularVelocity = {0, 0, -3},
                                 .inertia = Mat3{{{}, {}, {0, 0, 4}}}}));
  EXPECT_EQ(body.colliders.at(0).desc.scale, (Vec3{2, 2, 1}));

  EXPECT_EQ(refusal(withBody(R"({"position": [1, 2]})")),
            "line 1: bodies[0].position is an array of 2; it must be [x, y, z]");
  EXPECT_THAT(refusal(withBody(R"({"rotation": 1})")), HasSubstr("[x, y, z, w]"));
  EXPECT_THAT(refusal(withBody(R"({"angularVelocity": 1})")), HasSubstr("[x, y, z]"));
  EXPECT_THAT(refusal(R"({"dimension": 2, "plane": {"normal": [0, 1]}})"),
              HasSubstr("plane.normal"));
}

TEST(SceneFile, ReadsBackAFloatExactly) {
  // Rounding the first to a double and then to a float gives its neighbour.
  const Vec3 read = parsed(withBody(R"({"position": [7.038531e-26, -0, 3.4028235e38]})"))
                        .bodies.at(0)
                        .desc.position;
  EXPECT_EQ(read, (Vec3{7.038531e-26F, 0, 3.4028235e38F}));
  EXPECT_TRUE(std::signbit(read.y));
}

TEST(SceneFile, ReadsFilesAsPeopleSaveThem) {
  const ScratchFile file(
      "\xEF\xBB\xBF// a level\r\n{ \"bodies\": [ /* one */\r\n"
      "{\"name\": \"箱 \\u00e9\", \"type\": \"KINEMATIC_Position\", \"ccd\": \"Swept\"}],\r\n"
      "\"dimension\": 3 } // the end",
      u8"уровень 1.json");
  const Result<Scene> scene = readScene(file.path());
  ASSERT_TRUE(scene) << scene.error().message;
  EXPECT_EQ(scene->bodies.at(0).desc,
            (BodyDesc{.name = "箱 é", .type = BodyType::KinematicPosition, .ccd = CcdMode::Swept}));
}

TEST(SceneFile, AnUnknownKeyGivesItsPathAndTheNearestValidOne) {
  EXPECT_EQ(refusal(withCollider("\n\"shape\": {\"type\": \"sphere\",\r\n\"raduis\": 1}")),
            R"(line 3: bodies[0].colliders[0].shape.raduis is an unknown key; )"
            R"(the nearest valid one is "radius")");
  EXPECT_THAT(refusal(withBody(R"({"velocity": 1})")), HasSubstr(R"("linearVelocity")"));
  EXPECT_THAT(refusal(withBody(R"({"GRAVITY_SCALE": 1})")), HasSubstr(R"("gravityScale")"));
  EXPECT_THAT(refusal(R"({"Dimension": 3})"), HasSubstr(R"(one is "dimension")"));
  EXPECT_THAT(refusal(R"({"\u001b{}": 3})"), StartsWith(R"(line 1: "\u001b{}" is an unknown key)"));
}

TEST(SceneFile, ARepeatedOrMissingKeyIsAnError) {
  EXPECT_THAT(refusal(withBody("{\"mass\": 1,\n\"mass\": 1}")),
              StartsWith("line 2: bodies[0].mass is given twice"));
  EXPECT_EQ(refusal("{}"), "line 1: dimension is missing");
  EXPECT_THAT(refusal(withCollider("")), HasSubstr("colliders[0].shape is missing"));
  EXPECT_THAT(refusal(withCollider(R"("shape": {})")), HasSubstr("shape.type is missing"));
  EXPECT_THAT(refusal(withCollider(R"("shape": {"type": "cone", "radius": 1})")),
              HasSubstr("shape.halfHeight is missing"));
}

TEST(SceneFile, AValueOfTheWrongKindIsNeverCoerced) {
  EXPECT_EQ(refusal("[]"), "line 1: the scene is an array of 0; it must be an object");
  EXPECT_THAT(refusal(R"({"dimension": null})"), HasSubstr("dimension is null; it must be 2 or 3"));
  EXPECT_THAT(refusal(withBody(R"({"mass": "1"})")),
              HasSubstr(R"(mass is "1"; it must be a number)"));
  EXPECT_THAT(refusal(withBody(R"({"enabled": 1})")), HasSubstr("true or false"));
  EXPECT_THAT(refusal(withBody(R"({"position": [0, [], 0]})")), HasSubstr("position[1]"));
  EXPECT_THAT(refusal(withBody(R"({"type": "kinematic"})")),
              HasSubstr(R"(or "kinematic-velocity")"));
  EXPECT_THAT(refusal(R"({"dimension": 3, "threads": 4294967297})"), HasSubstr("to 2147483647"));
  for (const std::string number : {"-1", "1.5", "18446744073709551616", "16777217.0", R"("12x")"}) {
    EXPECT_THAT(refusal(withBody(R"({"userData": )" + number + "}")), HasSubstr("whole number"));
  }
}

TEST(SceneFile, ASyntaxErrorGivesItsLine) {
  EXPECT_THAT(refusal("{\n\"dimension\": 3\n\"bodies\": []}"), StartsWith("line 3: syntax error"));
  EXPECT_THAT(refusal("{\r\"dimension\": 3,\r}"), StartsWith("line 3: syntax error"));
  EXPECT_THAT(refusal("{}\n{}"), StartsWith("line 2: syntax error"));
  EXPECT_THAT(refusal("{\n\"\xff\": 1}"), AllOf(StartsWith("line 2"), HasSubstr("UTF-8")));
  EXPECT_THAT(refusal("\n[1e39\n]"), StartsWith("line 2: a number is too large"));
  EXPECT_THAT(refusal(std::string_view("{\0}\0", 4)), HasSubstr("UTF-8"));
  EXPECT_THAT(refusal({}), StartsWith("line 1: syntax error"));
}

TEST(SceneFile, ASyntaxErrorNamesItsCause) {
  for (const std::string word : {"NaN", "-Infinity", "tru", "'ice'", ".5", "1."}) {
    EXPECT_THAT(refusal(withBody(R"({"mass": )" + word + "}")),
                HasSubstr(word + "\" is not a JSON value"));
  }
  EXPECT_THAT(refusal("```json\n{}"), HasSubstr("\"```json\" is not a JSON value"));
  EXPECT_THAT(refusal(withBody("{},\n")), HasSubstr("remove the comma"));
  EXPECT_THAT(refusal(withBody(R"({"mass": 1, })")), HasSubstr("remove the comma"));
}

TEST(SceneFile, EveryTruncationIsRefused) {
  const std::string text = withCollider(R"("shape": {"type": "box", "halfExtents": [1, 2.5, -3]})");
  for (std::size_t size = 0; size < text.size(); ++size) refusal(text.substr(0, size));
}

TEST(SceneFile, EveryVersionUpToTheOneThatIsWrittenIsRead) {
  for (const std::string version : {"", R"("version": 1,)", R"("version": 2,)"}) {
    const Result<Scene> scene = parseScene("{" + version + R"("dimension": 2, "bodies": [{}]})");
    ASSERT_TRUE(scene) << scene.error().message;
    EXPECT_THAT(*formatScene(*scene), HasSubstr(R"("version": 2,)"));
  }
  EXPECT_THAT(refusal(R"({"version": 0})", ErrorCode::Incompatible), HasSubstr("versions 1 to 2"));
}

TEST(SceneFile, ALaterVersionIsRefusedBeforeItsKeysAre) {
  EXPECT_THAT(refusal(R"({"portals": [], "version": 3})", ErrorCode::Incompatible),
              HasSubstr("version is 3"));
}

TEST(SceneFile, ANameThatIsReferredToMustExistOnce) {
  const std::string user = R"(], "dimension": 3, "bodies": [{"colliders": [
    {"shape": {"type": "sphere", "radius": 1}, "material": "ice"}]}]})";
  EXPECT_EQ(
      refusal(R"({"materials": [{"name": "mud"}, {"name": "Ice"})" + user),
      R"(line 2: bodies[0].colliders[0].material is "ice"; none of the materials has that name, )"
      R"(and the nearest is "Ice")");
  EXPECT_THAT(refusal(R"({"materials": [{"name": "ice"}, {"name": "ice"})" + user),
              HasSubstr("materials[0] and materials[1] both"));
  EXPECT_THAT(refusal(withBody(R"({"name": "a", "ignores": ["a"]})")), HasSubstr("own name"));
  EXPECT_THAT(refusal(withBody(R"({"ignores": [""]})")), HasSubstr("bodies[0].ignores[0]"));
  EXPECT_EQ(parsed(withBody(R"({"name": "a"}, {"name": "a"})")).bodies.size(), 2U);
}

TEST(SceneFile, AShapeMayBeAnIndexIntoTheSharedOnes) {
  const auto withShapes = [](const std::string& index, const std::string& list) {
    return R"({"dimension": 3, "bodies": [{"colliders": [{"shape": )" + index +
           R"(}]}], "shapes": )" + list + "}";
  };
  const std::string two = R"([{"type": "sphere", "radius": 1}, {"type": "sphere", "radius": 2}])";
  EXPECT_EQ(parsed(withShapes("1", two)).bodies.at(0).colliders.at(0).desc.shape, Shape(Sphere{2}));
  for (const char* index : {"2", "-1", "0.5"})
    EXPECT_THAT(refusal(withShapes(index, two)), HasSubstr("an index into shapes from 0 to 1"));
  EXPECT_THAT(refusal(withShapes("0", "[0]")), HasSubstr("shapes[0] is 0; it must be an object"));
  EXPECT_THAT(refusal(withShapes("0", "{}")),
              HasSubstr("shapes is an object; it must be an array"));
}

TEST(SceneFile, AHugeFileThatIsNotTextIsRefusedWithoutBeingRead) {
  const ScratchFile file("{");
  resize_file(file.path(), std::uintmax_t{3} << 30);  // sparse
  EXPECT_THAT(readScene(file.path()).error().message, HasSubstr("zero byte"));
}

TEST(SceneFile, LimitsAreExact) {
  const std::string text = withBody("{}, {}");
  EXPECT_TRUE(parseScene(text, {text.size(), 5, 3, 3}));
  const auto past = [&text](const ReadOptions& limits) {
    return refusal(text, ErrorCode::LimitExceeded, limits);
  };
  EXPECT_THAT(past({.maxBytes = text.size() - 1}), HasSubstr("bytes"));
  EXPECT_THAT(past({.maxValues = 4}), HasSubstr("4 values"));
  EXPECT_THAT(past({.maxObjects = 2}), HasSubstr("2 objects"));
  EXPECT_THAT(past({.maxDepth = 2}), HasSubstr("2 levels"));
  EXPECT_THAT(refusal(std::string(1'000'000, '['), ErrorCode::LimitExceeded),
              HasSubstr("32 levels"));
  EXPECT_EQ(readScene(ScratchFile(text).path(), {.maxBytes = 9}).error().code,
            ErrorCode::LimitExceeded);
}

TEST(SceneFile, AFileThatCannotBeReadIsNamed) {
  const ScratchFile file("{");
  const std::filesystem::path folder = file.path().parent_path();
  EXPECT_THAT(readScene(file.path()).error().message, HasSubstr("scene.json: line 1"));
  EXPECT_THAT(readScene(folder / "no.json").error().message, HasSubstr("no.json: cannot be read"));
  EXPECT_THAT(readScene(folder).error().message, HasSubstr("cannot be read"));
}

TEST(SceneFile, AMistypedTypeKeyIsNamed) {
  EXPECT_THAT(
      io::parseScene(R"({"dimension": 2, "fields": [{"law": {"tpye": "drag"}}]})").error().message,
      testing::HasSubstr(R"(law.tpye is an unknown key; the nearest valid one is "type")"));
}

}  // namespace
}  // namespace keel::io
