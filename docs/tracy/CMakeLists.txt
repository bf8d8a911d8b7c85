# Tracy's client listens on a port as soon as it is loaded, so its page is compiled and not run.
keel_extract_code(profiling.cpp ../profiling)
add_library(keel_manual_tracy OBJECT ${CMAKE_CURRENT_BINARY_DIR}/profiling.cpp)
keel_configure_target(keel_manual_tracy)
target_link_libraries(keel_manual_tracy PRIVATE keel::keel Tracy::TracyClient)
target_compile_definitions(keel_manual_tracy PRIVATE TRACY_ENABLE)
