target_sources(keel_tests PRIVATE excerpts_test.cpp support_table_test.cpp)
set_source_files_properties(excerpts_test.cpp support_table_test.cpp TARGET_DIRECTORY keel_tests
  PROPERTIES COMPILE_DEFINITIONS "KEEL_DOCS=\"${PROJECT_SOURCE_DIR}/docs\"")
