# The steps that scenarios are made of. Each works in `work`, the scenario's own empty folder.

# Runs a command that must succeed, and sets `output`.
function(run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE text)
  if(NOT status EQUAL 0)
    list(JOIN ARGN " " command)
    message(NOTICE "${text}")
    message(FATAL_ERROR "This ended with '${status}': ${command}")
  endif()
  set(output "${text}" PARENT_SCOPE)
endfunction()

# CMake wraps its messages, so any run of white space counts as one space.
function(expect_output pattern)
  string(REGEX REPLACE "[ \n]+" " " text "${output}")
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "Expected '${pattern}' in:\n${output}")
  endif()
endfunction()

# configure(<source> [FAILS] [-D<name>=<value>...]) starts a fresh build with the toolchain of the
# build under test, and sets `output`.
function(configure source)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "")
  string(REPLACE " Multi-Config" "" single_config_generator "${generator}")
  file(REMOVE_RECURSE ${work}/build)
  run_cmake(-S ${source} -B ${work}/build -G ${single_config_generator} -DCMAKE_CXX_COMPILER=${compiler}
    "-DCMAKE_CXX_COMPILER_LAUNCHER=${compiler_launcher}" -DCMAKE_CXX_FLAGS=${compiler_flags}
    ${arg_UNPARSED_ARGUMENTS})
  set(output "${output}" PARENT_SCOPE)
endfunction()

# reconfigure([FAILS] [-D<name>=<value>...]) changes the settings of that build, and sets `output`.
function(reconfigure)
  run_cmake(${work}/build ${ARGN})
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(run_cmake)
  cmake_parse_arguments(PARSE_ARGV 0 arg "FAILS" "" "")
  execute_process(COMMAND ${CMAKE_COMMAND} ${arg_UNPARSED_ARGUMENTS}
    RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE text)
  if(arg_FAILS AND status EQUAL 0)
    message(FATAL_ERROR "Configuring should have failed:\n${text}")
  elseif(NOT arg_FAILS AND NOT status EQUAL 0)
    message(FATAL_ERROR "Configuring failed:\n${text}")
  endif()
  set(output "${text}" PARENT_SCOPE)
endfunction()

# Few jobs, because CTest runs several scenarios at once.
function(build)
  run(${CMAKE_COMMAND} --build ${work}/build --parallel 2 ${ARGN})
endfunction()

# Nothing is left where the package was installed, so an absolute path in it would be found out.
function(install_and_move build_dir destination)
  run(${CMAKE_COMMAND} --install ${build_dir} --config "${config}" --prefix ${work}/first_place)
  file(REMOVE_RECURSE ${destination})
  file(RENAME ${work}/first_place ${destination})
endfunction()

# The installed command simulates on every solver, with no library from a dependency's prefix.
function(expect_command_runs prefix)
  foreach(solver_and_scene "box2d;demo_2d" "jolt;demo_3d")
    list(POP_FRONT solver_and_scene solver scene)
    if(solver IN_LIST components)
      run(${prefix}/bin/keel run ${keel_source}/examples/scenes/${scene}.json --steps 10 --json)
      expect_output("\"solver\": ?\"${solver}3?\"")
    endif()
  endforeach()

  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/keel RESOLVED_DEPENDENCIES_VAR libraries
    CONFLICTING_DEPENDENCIES_PREFIX conflicting UNRESOLVED_DEPENDENCIES_VAR unresolved)
  foreach(library IN LISTS libraries)
    cmake_path(IS_PREFIX prefix ${library} NORMALIZE is_bundled)
    foreach(outside IN LISTS dependency_prefixes keel_build)
      cmake_path(IS_PREFIX outside ${library} NORMALIZE is_outside)
      if(is_outside AND NOT is_bundled AND NOT outside MATCHES "^/usr/?$")
        message(FATAL_ERROR "The installed command loads ${library}")
      endif()
    endforeach()
  endforeach()
endfunction()

# The game's compile command is that of a target which links nothing, plus Keel's include folder.
function(expect_no_leaks include_dir)
  file(READ ${work}/build/compile_commands.json commands)
  foreach(target game control)
    if(NOT commands MATCHES "\"command\": \"([^\n]*) -o CMakeFiles/${target}\\.dir/")
      message(FATAL_ERROR "There is no compile command for ${target}")
    endif()
    string(REPLACE "\\\"" "\"" command "${CMAKE_MATCH_1}")
    separate_arguments(${target}_words UNIX_COMMAND "${command}")
  endforeach()
  list(REMOVE_ITEM game_words ${control_words} -isystem ${include_dir} -I${include_dir})
  if(NOT game_words STREQUAL "")
    message(FATAL_ERROR "Linking Keel added these to the game's compile command: ${game_words}")
  endif()
endfunction()

# Builds and runs the configured game, which must use exactly the components that follow.
function(expect_game_plays include_dir)
  expect_no_leaks(${include_dir})
  set(natives ${ARGN})
  list(FILTER natives INCLUDE REGEX "_native$")
  build(--target game ${natives})
  run(${work}/build/game)
  expect_output("keel works")
  foreach(component box2d jolt io)
    if(component IN_LIST ARGN)
      expect_output("${component} works")
    elseif(output MATCHES "${component}")
      message(FATAL_ERROR "The game should not have ${component}:\n${output}")
    endif()
  endforeach()
endfunction()
