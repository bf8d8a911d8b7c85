# What only Windows has: <windows.h> with its macros, and a command line that is not UTF-8.

get_target_property(include_dir keel::keel SOURCE_DIR)
cmake_path(SET include_dir NORMALIZE ${include_dir}/../include)
file(GLOB_RECURSE headers RELATIVE ${include_dir} CONFIGURE_DEPENDS ${include_dir}/*.hpp)
list(FILTER headers EXCLUDE REGEX "/ecs/|box2d3_native|jolt_native") # their libraries are not here
list(TRANSFORM headers REPLACE "(.+)" "#include <\\1>\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT headers.hpp CONTENT "${includes}")

add_executable(after_windows_h after_windows_h.cpp)
target_include_directories(after_windows_h PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(after_windows_h PRIVATE keel::box2d_native eigen)
add_test(NAME windows.headers_compile_after_its_own COMMAND after_windows_h)

add_custom_target(command ALL DEPENDS keel_cli)
configure_file(${include_dir}/../examples/scenes/demo_2d.json "niveau-é-日本.json" COPYONLY)
add_test(NAME windows.command_takes_any_name
  COMMAND keel_cli run "niveau-é-日本.json" --steps 5 --save "fin-é-日本.snapshot")
add_test(NAME windows.command_wrote_that_name
  COMMAND ${CMAKE_COMMAND} -E rm "fin-é-日本.snapshot")
set_tests_properties(windows.command_takes_any_name PROPERTIES FIXTURES_SETUP saved)
set_tests_properties(windows.command_wrote_that_name PROPERTIES FIXTURES_REQUIRED saved)
