// Implicit shapes and meshes, judged by where rays meet them.
#include "gltf/gltf_fixture.hpp"
#include "support/forwarding_adapter.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(GltfShapes, GltfTest);

constexpr Vec3 kFromPlusX{-1, 0, 0};

// Of a round shape's hull, and of a solver's rounded corners.
constexpr float kFaceting = 0.02F;

GltfFile oneShape(const std::string& shape, const std::string& own = "") {
  return {.nodes = gltfNode(gltfCollider(0), own), .shapes = shape};
}

std::string meshCollider(const std::string& geometry) {
  return R"("collider": {"geometry": {)" + geometry + "}}";
}

GltfFile meshed(const std::string& nodes) {
  GltfFile file = GltfFile::withMeshes();
  file.nodes = nodes;
  return file;
}

TEST_P(GltfShapes, SizesAreWholeAndHaveTheirDefaults) {
  const std::pair<const char*, Shape> cases[] = {
      {R"({"type": "box"})", Box{{0.5F, 0.5F, 0.5F}}},
      {R"({"type": "box", "box": {"size": [2, 4, 6]}})", Box{{1, 2, 3}}},
      {R"({"type": "sphere", "sphere": {}})", Sphere{0.5F}},
      {R"({"type": "capsule"})", Capsule{0.25F, 0.25F}},
      {R"({"type": "cylinder", "cylinder": {"height": 4, "radiusTop": 1, "radiusBottom": 1}})",
       Cylinder{1, 2}},
      {R"({"type": "cylinder", "cylinder": {"radiusTop": 0}})", Cone{0.25F, 0.25F}}};
  for (const auto& [json, shape] : cases) {
    load(oneShape(json));
    EXPECT_EQ(colliderAt(0).shape, shape) << json;
  }
}

TEST_P(GltfShapes, ThoseOfTheCoreHaveTheCoresDefaults) {
  const auto shapeOf = [](const std::string& type, const std::string& asset) {
    return io::parseGltf(R"({"asset": {)" + asset + R"(}, "shapes": [{"type": ")" + type +
                         R"("}], "nodes": [)" + gltfNode(gltfCollider(0)) + "]}");
  };
  const std::string draft = R"("version": "2.1", "minVersion": "2.1")";
  EXPECT_EQ(shapeOf("cylinder", draft).value().scene.bodies.at(0).colliders.at(0).desc.shape,
            Shape(Cylinder{0.5F, 1}));
  EXPECT_EQ(shapeOf("capsule", draft).value().scene.bodies.at(0).colliders.at(0).desc.shape,
            Shape(Capsule{0.5F, 0.5F}));
  const Error later = shapeOf("box", R"("version": "2.9", "minVersion": "2.9")").error();
  EXPECT_EQ(later.code, ErrorCode::Incompatible);
  EXPECT_THAT(later.message, testing::HasSubstr("minVersion"));
}

TEST_P(GltfShapes, ARequiredExtensionThatPhysicsDoesNotNeedIsPassedOver) {
  GltfFile file = oneShape(R"({"type": "box"})");
  file.more = R"("extensionsRequired": ["KHR_node_visibility", "KHR_xmp_json_ld",
                                        "KHR_animation_pointer"],)";
  load(file);
  EXPECT_FALSE(isClear({}));
}

TEST_P(GltfShapes, EachInstanceIsSolid) {
  GltfFile file = GltfFile::withMeshes();
  file.addPoints({{0, 1, 0}, {10, 2, 0}});
  file.addPoints({{1, 1, 1}, {3, 1, 1}});
  const std::string instanced =
      R"("mesh": 0, "translation": [0, 0, 5], "extensions": {"EXT_mesh_gpu_instancing":
         {"attributes": {"TRANSLATION": 3, "SCALE": 4}})";
  const std::string own =
      "{" + instanced + R"(, "KHR_physics_rigid_bodies": {)" + meshCollider(R"("mesh": 0)") + "}}}";
  for (const std::string& nodes :
       {own, gltfList({gltfNode(meshCollider(R"("node": 1)")), "{" + instanced + "}}"})}) {
    file.nodes = nodes;
    load(file);
    const float z = nodes == own ? 5.0F : 0.0F;
    EXPECT_NEAR(surface({0.5F, 0, z}).y, 1, kRounding);
    EXPECT_NEAR(surface({12.5F, 0, z}).y, 2, kRounding);
    EXPECT_TRUE(isClear({5, 0, z}));
  }
}

TEST_P(GltfShapes, APrimitivesMaterialIsThatOfItsTriangles) {
  KEEL_NEEDS(Feature::PieceMaterials);
  GltfFile file = meshed(gltfNode(meshCollider(R"("mesh": 2)")));
  file.addPoints({{2, 0, -1}, {2, 0, 1}, {4, 0, 0}});
  file.meshes += R"(, {"primitives": [{"attributes": {"POSITION": 0}, "material": 1},
                                      {"attributes": {"POSITION": 3}, "material": 0}]})";
  file.more = R"("materials": [{"name": "ice"}, {"name": "grass"}],)";
  file.materials = R"({"name": "ice", "staticFriction": 0.02, "dynamicFriction": 0.02})";
  load(file);
  const auto under = [this](float x) {
    return world->material(world->raycast({{x, 1, 0.1F}, {0, -1}}).value().material).desc();
  };
  EXPECT_EQ(under(0).name, "grass");
  EXPECT_EQ(under(2.5F).name, "ice");
  EXPECT_EQ(under(2.5F).friction, 0.02F);

  const auto tap = std::make_shared<Tap>();
  tap->editCapabilities = [](Capabilities& can) { can.features.erase(Feature::PieceMaterials); };
  PhysicsWorld plain = PhysicsWorld::create(std::make_unique<ForwardingAdapter>(makeAdapter(), tap),
                                            {.dimension = Dimension::Three})
                           .value();
  ASSERT_TRUE(io::addGltf(plain, gltf));
  EXPECT_FALSE(plain.raycast({{2.5F, 1, 0.1F}, {0, -1}}).value().material);
}

TEST_P(GltfShapes, AConeMayPointDownButAMirrorDoesNotTurnIt) {
  const auto cone = [](const char* none) {
    return std::string(R"({"type": "cylinder", "cylinder": {"height": 2, ")") + none + "\": 0}}";
  };
  load(oneShape(cone("radiusBottom")));
  EXPECT_NEAR(surface({0.2F, 0, 0}).y, 1, kFaceting);
  load(oneShape(cone("radiusTop"), R"("scale": [1, -1, 1])"));
  EXPECT_NEAR(surface({0.2F, 0, 0}).y, -0.6F, 0.1F);
}

TEST_P(GltfShapes, ATaperedOrStretchedRoundShapeBecomesAHull) {
  load(oneShape(
           R"({"type": "capsule", "capsule": {"height": 2, "radiusTop": 0.5, "radiusBottom": 1}})"),
       {"node 0: its round shape is tapered"});
  EXPECT_NEAR(surface({}).y, 1.5F, kFaceting);
  EXPECT_NEAR(surface({}, {0, 1, 0}).y, -2, kFaceting);
  EXPECT_NEAR(surface({0, -1, 0}, kFromPlusX).x, 1, kFaceting);

  load(oneShape(R"({"type": "sphere"})", R"("scale": [4, -2, 1])"), {"stretched unevenly"});
  EXPECT_NEAR(surface({}).y, 1, kFaceting);
  EXPECT_NEAR(surface({}, kFromPlusX).x, 2, kFaceting);
}

TEST_P(GltfShapes, AShearedBoxIsExact) {
  // A diamond, stretched along X by its parent.
  load({gltfList({R"({"children": [1], "scale": [3, 1, 1]})",
                  gltfNode(gltfCollider(0), R"("rotation": [0, 0, 0.38268343, 0.92387953])")})});
  const float corner = std::sqrt(0.5F);
  for (const float x : {-1.5F, 0.6F})
    EXPECT_NEAR(surface({x, 0, 0}).y, corner - std::abs(x) / 3, kFaceting);
}

TEST_P(GltfShapes, APlaneIsASlabUnderItsFace) {
  load(oneShape(R"({"type": "plane"})"), {"its plane is imported as a box of 2000 by 2000 m"});
  EXPECT_NEAR(surface({900, 0, -900}).y, 0, kRounding);
  load(oneShape(R"({"type": "plane", "plane": {"sizeX": 2, "sizeZ": 4}})", R"("scale": [2, 1, 1])"),
       {"4 by 4 m"});
  EXPECT_FALSE(isClear({1.9F, 0, 1.9F}));
  EXPECT_TRUE(isClear({2.1F, 0, 0}));
}

TEST_P(GltfShapes, WhatHasNoVolumeIsThickenedOrDropped) {
  load(oneShape(R"({"type": "box", "box": {"size": [2, 0, 2]}})"), {"thickened"});
  EXPECT_NEAR(surface({}).y, 0, 0.002F);
  load(meshed(gltfNode(meshCollider(R"("mesh": 0, "convexHull": true)"))), {"thickened"});
  EXPECT_NEAR(surface({0.5F, 0, 0}).y, 0, 0.002F);

  load(oneShape(R"({"type": "box"})", R"("scale": [0, 0, 0])"), {"its scale is zero"});
  EXPECT_FALSE(ids.nodes[0].collider);
  load(oneShape(R"({"type": "torus"})"), {R"(unknown type "torus")"});
  EXPECT_TRUE(isClear({}));
  load(meshed(gltfNode(meshCollider(R"("node": 0)"))), {"has no triangle"});
  EXPECT_TRUE(isClear({}));
}

TEST_P(GltfShapes, LaterDraftsKeepShapesAtTheTopAndNameAMesh) {
  const std::string text =
      R"({"asset": {"version": "2.1"}, "shapes": [{"type": "sphere"}], "nodes": [)" +
      gltfNode(gltfCollider(0)) + "]}";
  EXPECT_EQ(io::parseGltf(text).value().scene.bodies.at(0).colliders.at(0).desc.shape,
            Shape(Sphere{0.5F}));
  load(meshed(gltfNode(meshCollider(R"("mesh": 0)"))));
  EXPECT_THAT(surface({0.5F, 0, 0}), isNear({0.5F, 0, 0}));
}

TEST_P(GltfShapes, AMeshIsWeldedScaledAndShared) {
  load(meshed(gltfList({gltfNode(meshCollider(R"("node": 0)"),
                                 R"("mesh": 0, "translation": [0, 1, 0], "scale": [-3, 1, 3])"),
                        gltfNode(meshCollider(R"("node": 2)"), R"("translation": [9, 0, 0])"),
                        R"({"mesh": 0, "translation": [0, 7, 0]})"})));
  EXPECT_THAT(surface({2.5F, 0, 0}), isNear({2.5F, 1, 0}));
  EXPECT_THAT(surface({9.5F, 0, 0}), isNear({9.5F, 0, 0}));
  EXPECT_EQ(colliderAt(0).shape.as<TriangleMesh>()->vertices.size(), 4U);
  EXPECT_EQ(colliderAt(0).shape.as<TriangleMesh>(), colliderAt(1).shape.as<TriangleMesh>());
}

TEST_P(GltfShapes, ANodeBringsItsChildrenEvenFromOutsideTheScene) {
  GltfFile file =
      meshed(gltfList({gltfNode(meshCollider(R"("node": 1)")), R"({"mesh": 0, "children": [2]})",
                       R"({"mesh": 0, "translation": [5, 2, 0], "scale": [-1, 1, 1]})"}));
  file.more = R"("scenes": [{"nodes": [0]}],)";
  load(file);
  const RigidBody dropped = add(ball({5, 3, 0}));
  run(1);
  EXPECT_THAT(surface({0.5F, 0, 0}), isNear({0.5F, 0, 0}));
  EXPECT_NEAR(dropped.position().y, 2.5F, slop());  // the mirrored copy still faces up
}

TEST_P(GltfShapes, AMeshOnADynamicBodyIsItsHull) {
  load(meshed(gltfNode(R"("motion": {}, )" + meshCollider(R"("mesh": 1)"))),
       {"its mesh is on a dynamic body"});
  EXPECT_NEAR(bodyOf(0).mass(), 1.0F / 6, kRounding);
}

TEST_P(GltfShapes, StripsFansAndQuantizedPointsFaceTheSameWay) {
  for (const bool strip : {true, false}) {
    GltfFile file{gltfNode(meshCollider(R"("mesh": 0)"))};
    constexpr std::int16_t kOne = 32767;
    const std::int16_t last = strip ? kOne : -kOne;
    file.addAccessor<std::int16_t>(
        {-kOne, 0, -kOne, -kOne, 0, kOne, kOne, 0, static_cast<std::int16_t>(-last), kOne, 0, last},
        R"("componentType": 5122, "normalized": true, "type": "VEC3", "count": 4)");
    file.meshes = std::string(R"({"primitives": [{"attributes": {"POSITION": 0}, "mode": )") +
                  (strip ? "5" : "6") + "}]}";
    load(file);
    const TriangleMesh mesh = *colliderAt(0).shape.as<TriangleMesh>();
    ASSERT_EQ(mesh.indices.size(), 6U);
    for (const std::size_t at : {0U, 3U}) {
      const Vec3 corner = mesh.vertices[mesh.indices[at]];
      EXPECT_EQ(cross(mesh.vertices[mesh.indices[at + 1]] - corner,
                      mesh.vertices[mesh.indices[at + 2]] - corner),
                (Vec3{0, 4, 0}));
    }
  }
}

TEST_P(GltfShapes, ASparseMorphTargetMovesTheMeshByTheNodesWeight) {
  GltfFile file =
      meshed(gltfList({gltfNode(meshCollider(R"("node": 0)"), R"("mesh": 2, "weights": [0.5])"),
                       gltfNode(meshCollider(R"("mesh": 2)"), R"("translation": [5, 0, 0])")}));
  const std::size_t start = file.binary.size();
  file.append<std::uint32_t>({2});
  file.append<Vec3>({{0, 4, 0}});
  file.accessors += R"(, {"componentType": 5126, "type": "VEC3", "count": 4, "sparse": {"count": 1,
      "indices": {"bufferView": 0, "componentType": 5125, "byteOffset": )" +
                    std::to_string(start) + R"(}, "values": {"bufferView": 0, "byteOffset": )" +
                    std::to_string(start + 4) + "}}}";
  file.meshes += R"(, {"weights": [1], "primitives": [{"attributes": {"POSITION": 1}, "indices": 2,
                                                       "targets": [{"POSITION": 3}]}]})";
  load(file);
  EXPECT_NEAR(surface({0.25F, 0, 0.25F}).y, 1.5F, kRounding);
  EXPECT_NEAR(surface({5.25F, 0, 0.25F}).y, 2.5F, kRounding);
}

TEST_P(GltfShapes, ASkinPlacesTheMeshWhereItsJointsAre) {
  GltfFile file = meshed(gltfList(
      {gltfNode(meshCollider(R"("node": 0)"), R"("mesh": 2, "skin": 0, "translation": [0, 9, 0])"),
       R"({"translation": [0, 2, 0]})", R"({"translation": [0, 6, 0]})"}));
  std::vector<std::uint8_t> joints;
  std::vector<float> weights;
  for (int vertex = 0; vertex < 6; ++vertex) {
    joints.insert(joints.end(), {0, 1, 0, 0});
    weights.insert(weights.end(), {0.75F, 0.25F, 0, 0});
  }
  file.addAccessor(joints, R"("componentType": 5121, "type": "VEC4", "count": 6)");
  file.addAccessor(weights, R"("componentType": 5126, "type": "VEC4", "count": 6)");
  file.addAccessor<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                           1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1},
                          R"("componentType": 5126, "type": "MAT4", "count": 2)");
  file.meshes +=
      R"(, {"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4}}]})";
  file.more = R"("skins": [{"joints": [1, 2], "inverseBindMatrices": 5}],)";
  load(file);
  EXPECT_NEAR(surface({0.5F, 0, 0}).y, 0.75F * 2 + 0.25F * (6 - 2), kRounding);
}

TEST_P(GltfShapes, APlainFileIsStaticLevelGeometry) {
  GltfFile file = meshed(R"({"mesh": 0, "children": [1]}, {"mesh": 0, "translation": [5, 1, 0]})");
  load(file);
  EXPECT_THAT(surface({5.5F, 0, 0}), isNear({5.5F, 1, 0}));
  EXPECT_EQ(world->bodyCount(), 2U);
  EXPECT_EQ(bodyOf(1).type(), BodyType::Static);
  load(file, {}, {.levelMeshes = io::LevelMeshes::Never});
  EXPECT_EQ(world->bodyCount(), 0U);

  file.nodes += "," + gltfNode(R"("motion": {}, )" + gltfCollider(1), R"("mesh": 1)");
  load(file);
  EXPECT_EQ(world->bodyCount(), 1U);
  load(file, {}, {.levelMeshes = io::LevelMeshes::All});
  EXPECT_EQ(world->bodyCount(), 3U);
  EXPECT_EQ(bodyOf(2).colliders().size(), 1U);
}

TEST_P(GltfShapes, AHullHasOnlyTheVerticesThatItsMeshUses) {
  GltfFile file = meshed(gltfNode(meshCollider(R"("mesh": 2, "convexHull": true)")));
  file.addPoints({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 9, 0}});
  file.meshes += R"(, {"primitives": [{"attributes": {"POSITION": 3}, "indices": 2}]})";
  load(file);
  EXPECT_NEAR(surface({0.25F, 0, 0.25F}).y, 0.5F, kFaceting);
}

TEST_P(GltfShapes, ASheetThatIsDrawnFromBothSidesHoldsFromBoth) {
  GltfFile file =
      meshed(R"({"mesh": 2, "rotation": [1, 0, 0, 0]}, {"mesh": 3, "translation": [9, 0, 0]})");
  file.meshes += R"(, {"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
                      {"primitives": [{"attributes": {"POSITION": 1}, "indices": 2, "material": 0}]})";
  file.more = R"("materials": [{"doubleSided": true}],)";
  load(file);
  const RigidBody dropped = add(ball({0.2F, 1, 0}));
  run(1);
  EXPECT_NEAR(dropped.position().y, 0.5F, slop());
  EXPECT_EQ(colliderAt(1).shape.as<TriangleMesh>()->indices.size(), 12U);  // a solid has no inside
}

}  // namespace
}  // namespace keel::conformance
