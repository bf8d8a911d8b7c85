if(NOT TARGET keel::io)
  return()
endif()

set(schemas ${PROJECT_SOURCE_DIR}/schema)
target_sources(keel_tests PRIVATE add_scene_test.cpp file_names_test.cpp level_file_test.cpp
  scene_file_test.cpp
  schema_test.cpp script_reading_test.cpp script_test.cpp shape_files_test.cpp writing_test.cpp)
if(UNIX)
  target_sources(keel_tests PRIVATE full_disk_test.cpp)
endif()
target_link_libraries(keel_tests PRIVATE keel::io)
keel_include(keel_tests nlohmann_json)
set_property(SOURCE level_file_test.cpp TARGET_DIRECTORY keel_tests
  PROPERTY COMPILE_DEFINITIONS KEEL_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
set_property(SOURCE schema_test.cpp TARGET_DIRECTORY keel_tests
  PROPERTY COMPILE_DEFINITIONS KEEL_SCHEMAS="${schemas}")
set_property(SOURCE schema_test.cpp TARGET_DIRECTORY keel_tests
  PROPERTY INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)

# The first Python on the path may not be the one that the system's packages are for.
foreach(python python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import jsonschema" RESULT_VARIABLE missing ERROR_QUIET)
  if(TARGET keel_cli AND missing EQUAL 0)
    file(GLOB scenes ${PROJECT_SOURCE_DIR}/examples/scenes/*.json)
    add_test(NAME schema.agrees_with_the_reader COMMAND ${python}
      ${CMAKE_CURRENT_SOURCE_DIR}/check_schema.py $<TARGET_FILE:keel_cli>
      ${schemas}/scene.schema.json ${scenes})
    if(TARGET keel::jolt)
      add_test(NAME schema.agrees_with_the_script_reader COMMAND ${python}
        ${CMAKE_CURRENT_SOURCE_DIR}/check_schema.py $<TARGET_FILE:keel_cli> ${schemas}/script.schema.json
        ${PROJECT_SOURCE_DIR}/examples/scripts/course_3d.json)
    endif()
    break()
  endif()
endforeach()
