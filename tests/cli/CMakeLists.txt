# These run the built command through a POSIX shell.
if(TARGET keel_cli AND UNIX)
  target_sources(keel_tests PRIVATE checking_test.cpp cook_test.cpp run_test.cpp state_files_test.cpp)
  add_dependencies(keel_tests keel_cli)
  set_source_files_properties(checking_test.cpp cook_test.cpp run_test.cpp state_files_test.cpp
    TARGET_DIRECTORY keel_tests PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS
      "KEEL_COMMAND=\"$<TARGET_FILE:keel_cli>\";KEEL_SCENES=\"${PROJECT_SOURCE_DIR}/examples/scenes\"")
  set_property(SOURCE state_files_test.cpp TARGET_DIRECTORY keel_tests APPEND PROPERTY
    COMPILE_DEFINITIONS "KEEL_FORMAT_FILES=\"${PROJECT_SOURCE_DIR}/tests/formats\"")
  if(TARGET keel::decompose)
    set_property(SOURCE cook_test.cpp TARGET_DIRECTORY keel_tests APPEND PROPERTY
      COMPILE_DEFINITIONS KEEL_HAS_DECOMPOSE)
  endif()
endif()
