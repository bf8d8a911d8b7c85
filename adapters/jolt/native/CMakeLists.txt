keel_add_library(jolt_native native.cpp)
target_include_directories(keel_jolt_native PRIVATE ../..)

# What keel::jolt keeps to itself: Jolt's headers and library, and the definitions that match them.
get_target_property(jolt_definitions keel_jolt COMPILE_DEFINITIONS)
get_target_property(jolt_includes Jolt::Jolt INTERFACE_INCLUDE_DIRECTORIES)
if(jolt_definitions)
  target_compile_definitions(keel_jolt_native PUBLIC ${jolt_definitions})
endif()
target_include_directories(keel_jolt_native SYSTEM PUBLIC
  "$<BUILD_INTERFACE:${jolt_includes}>"
  $<INSTALL_INTERFACE:$<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_INCLUDE_DIRECTORIES>>)
target_link_libraries(keel_jolt_native
  PUBLIC keel::jolt $<BUILD_INTERFACE:keel_jolt_binary>
  INTERFACE $<INSTALL_INTERFACE:$<LINK_ONLY:Jolt::Jolt>>)

# Jolt is built without the type information that this check needs.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(keel_jolt_native PUBLIC -fno-sanitize=vptr)
endif()
