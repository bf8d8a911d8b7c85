# Compiles and runs the C++ in the manual, as one program. To join, a page adds its name here.
set(pages ../README adapters bodies characters client-server cooking debug-drawing determinism entt
  errors events fast-and-heavy fields from-box2d-and-jolt gltf joints level-tests navigation netcode
  queries ragdolls replays scene-files scene-nodes snapshots stepping surfaces terrain threads
  tile-maps tuning tutorial units vehicles water
  memory) # last, since it sets the allocator
if(KEEL_BOX2D_ADAPTER STREQUAL box2d3) # these show 2.4's native handles and exact restore
  list(REMOVE_ITEM pages adapters netcode snapshots)
endif()

function(keel_extract_code output)
  list(TRANSFORM ARGN APPEND .md OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DPAGES=${files}" -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/${output}
      -P ${PROJECT_SOURCE_DIR}/cmake/KeelExtractCode.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/KeelExtractCode.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
endfunction()
keel_extract_code(manual.cpp ${pages})

add_executable(keel_manual ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp)
keel_configure_target(keel_manual)
target_link_libraries(keel_manual PRIVATE keel::box2d_native keel::entt keel::io keel::jolt keel::nav
  keel::net keel::scene)
keel_include(keel_manual Eigen3)
keel_compile_options(keel_manual GNU -O0 -g0 -Wno-unused-variable -Wno-unused-but-set-variable
  MSVC /wd4189)

add_test(NAME manual COMMAND keel_manual WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(manual PROPERTIES FAIL_REGULAR_EXPRESSION "keel: (error|warning)")
