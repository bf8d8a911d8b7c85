find_program(KEEL_PYTHON python3)
if(KEEL_PYTHON)
  add_test(NAME lint.finds_forbidden_includes COMMAND ${KEEL_PYTHON}
    ${CMAKE_CURRENT_SOURCE_DIR}/check_includes.py ${PROJECT_SOURCE_DIR}/.ci/includes.py)
endif()
