# What the command shares with the sandbox.
add_library(keel_cli_parts STATIC arguments.cpp console.cpp level.cpp solvers.cpp)
if(WIN32) # It includes <windows.h>.
  set_source_files_properties(arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
keel_configure_target(keel_cli_parts)
target_include_directories(keel_cli_parts PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(keel_cli_parts PUBLIC keel::io)
keel_link(keel_cli_parts PUBLIC fmt)

add_executable(keel_cli cook.cpp diff.cpp event_list.cpp main.cpp outputs.cpp playing.cpp report.cpp
  report_json.cpp run.cpp tally.cpp)
keel_configure_target(keel_cli)
set_target_properties(keel_cli PROPERTIES OUTPUT_NAME keel)
target_link_libraries(keel_cli PRIVATE keel_cli_parts)
keel_link(keel_cli PRIVATE CLI11 fmt nlohmann_json)
# CLI11 needs both, even in a game's build that turns them off.
keel_compile_options(keel_cli GNU -fexceptions -frtti MSVC /EHsc /GR)
target_compile_definitions(keel_cli PRIVATE KEEL_VERSION="${PROJECT_VERSION}")
if(TARGET keel::decompose)
  target_link_libraries(keel_cli PRIVATE keel::decompose)
  target_compile_definitions(keel_cli PRIVATE KEEL_HAS_DECOMPOSE)
endif()

foreach(adapter box2d jolt)
  if(TARGET keel::${adapter})
    string(TOUPPER ${adapter} name)
    target_link_libraries(keel_cli_parts PRIVATE keel::${adapter})
    target_compile_definitions(keel_cli_parts PRIVATE KEEL_HAS_${name})
  endif()
endforeach()
