keel_add_library(io
  error_lines.cpp files.cpp json.cpp json_editor.cpp level_file.cpp name_links.cpp scene.cpp scene_file.cpp
  scene_needs.cpp scene_of_world.cpp scene_revision.cpp
  scene_shapes.cpp scene_writer.cpp shape_files.cpp state_files.cpp svg.cpp wording.cpp)
if(WIN32)
  target_sources(keel_io PRIVATE system_windows.cpp)
  set_source_files_properties(system_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(keel_io PRIVATE system_posix.cpp)
endif()
keel_skip_optimising_if_sanitized(keel_io)
add_subdirectory(gltf)
add_subdirectory(script)
target_include_directories(keel_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(keel_io PUBLIC keel::keel)
keel_link(keel_io PRIVATE fmt)
keel_include(keel_io Eigen3 nlohmann_json tinygltf)
target_precompile_headers(keel_io PRIVATE <algorithm> <filesystem> <functional> <map> <memory>
  <optional> <span> <string> <vector> <fmt/format.h>)

# The parser is built to throw nothing. It gets a namespace of its own so that the linker cannot
# give that build to a game whose own copy is meant to throw.
target_compile_definitions(keel_io PRIVATE JSON_NOEXCEPTION nlohmann=keel_nlohmann)

# As in the core.
target_compile_definitions(keel_io PRIVATE EIGEN_DONT_VECTORIZE Eigen=keel_eigen)
