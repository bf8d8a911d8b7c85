if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json REQUIRED)
endif()
if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()

if(NOT TARGET TinyGLTF::TinyGLTF)
  find_package(TinyGLTF REQUIRED)
endif()
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

keel_add_library(io
  files.cpp json.cpp name_links.cpp scene.cpp scene_file.cpp scene_needs.cpp
  scene_of_world.cpp scene_writer.cpp state_files.cpp svg.cpp wording.cpp)
add_subdirectory(gltf)
target_include_directories(keel_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(keel_io
  PUBLIC keel::keel
  PRIVATE fmt::fmt TinyGLTF::TinyGLTF
    $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_precompile_headers(keel_io PRIVATE <algorithm> <filesystem> <functional> <map> <memory>
  <optional> <span> <string> <vector> <fmt/core.h>)

# The parser is built to throw nothing. It gets a namespace of its own so that the linker cannot
# give that build to a game whose own copy is meant to throw.
target_compile_definitions(keel_io PRIVATE JSON_NOEXCEPTION nlohmann=keel_nlohmann)

# As in the core.
target_compile_definitions(keel_io PRIVATE EIGEN_DONT_VECTORIZE Eigen=keel_eigen)
