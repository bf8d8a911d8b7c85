keel_add_library(scene graph.cpp node.cpp registration.cpp sync.cpp transforms.cpp tree.cpp)
target_include_directories(keel_scene PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(keel_scene PUBLIC keel::keel)
keel_link(keel_scene PRIVATE fmt)
