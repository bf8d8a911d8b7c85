if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json REQUIRED)
endif()
if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()

keel_add_library(io
  files.cpp json.cpp name_links.cpp scene.cpp scene_file.cpp scene_needs.cpp scene_reader.cpp
  scene_of_world.cpp scene_writer.cpp state_files.cpp svg.cpp wording.cpp)
target_include_directories(keel_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(keel_io
  PUBLIC keel::keel
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The parser is built to throw nothing. It gets a namespace of its own so that the linker cannot
# give that build to a game whose own copy is meant to throw.
target_compile_definitions(keel_io PRIVATE JSON_NOEXCEPTION nlohmann=keel_nlohmann)
