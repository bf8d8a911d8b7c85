keel_add_library(jolt_native native.cpp)
target_include_directories(keel_jolt_native PRIVATE ../..)
target_link_libraries(keel_jolt_native PUBLIC keel::jolt)
keel_use_jolt(keel_jolt_native)

# What keel::jolt keeps to itself: Jolt's headers and library, and the definitions that match them.
keel_jolt_definitions(definitions)
target_compile_definitions(keel_jolt_native INTERFACE ${definitions})
set(folders $<TARGET_PROPERTY:${KEEL_TARGET_Jolt},INTERFACE_INCLUDE_DIRECTORIES>)
get_target_property(imported ${KEEL_TARGET_Jolt} IMPORTED)
if(imported) # A game's folder may not see a target that Keel found.
  keel_usage_of(folders ${KEEL_TARGET_Jolt} INTERFACE_INCLUDE_DIRECTORIES)
endif()
target_include_directories(keel_jolt_native SYSTEM INTERFACE "$<BUILD_INTERFACE:${folders}>"
  $<INSTALL_INTERFACE:$<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_INCLUDE_DIRECTORIES>>)
target_link_libraries(keel_jolt_native INTERFACE
  $<BUILD_INTERFACE:keel_jolt_binary> $<INSTALL_INTERFACE:$<LINK_ONLY:Jolt::Jolt>>)
if(NOT MSVC)
  target_compile_options(keel_jolt_native INTERFACE -fno-sanitize=vptr)
endif()
