if(TARGET keel::io)
  target_sources(keel_tests PRIVATE stored_files_test.cpp)
  set_source_files_properties(stored_files_test.cpp TARGET_DIRECTORY keel_tests PROPERTIES
    COMPILE_DEFINITIONS "KEEL_FORMAT_FILES=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
endif()
