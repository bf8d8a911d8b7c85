keel_add_library(box2d_native native.cpp)
target_link_libraries(keel_box2d_native PUBLIC keel::box2d)
keel_link(keel_box2d_native PUBLIC box2d)
target_include_directories(keel_box2d_native PRIVATE ../..)
