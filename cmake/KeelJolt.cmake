# Checks a Jolt target, and works out how its headers must be read.
include(KeelInspect)

# Jolt's package has no version file, so the version is read from its header.
function(keel_check_Jolt)
  set(jolt ${KEEL_TARGET_Jolt})
  keel_usage_of(definitions ${jolt} INTERFACE_COMPILE_DEFINITIONS)
  keel_header_of(core_header ${jolt} Jolt/Core/Core.h)
  if("JPH_DOUBLE_PRECISION" IN_LIST definitions)
    set(KEEL_PROBLEM_Jolt "it needs Jolt in single precision, and ${jolt} is built in doubles"
      PARENT_SCOPE)
  elseif(core_header)
    file(STRINGS ${core_header} version REGEX "^#define JPH_VERSION_(MAJOR|MINOR) ")
    string(REGEX MATCHALL "[0-9]+" version "${version}")
    list(JOIN version . version)
    if(NOT version MATCHES "^5\\.[56]$")
      set(KEEL_PROBLEM_Jolt "it needs Jolt 5.5 or 5.6, and ${core_header} is Jolt ${version}"
        PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Sets `out` to the configuration of an imported target that CMake links in the configuration `own`.
function(keel_imported_configuration out target own)
  string(TOUPPER "${own}" own)
  get_target_property(offered ${target} IMPORTED_CONFIGURATIONS)
  get_target_property(mapped ${target} MAP_IMPORTED_CONFIG_${own})
  string(TOUPPER "${offered}" offered)
  string(TOUPPER "${mapped}" mapped)
  if(NOT own)
    set(own NOCONFIG)
  endif()
  foreach(candidate IN LISTS mapped own offered)
    if(candidate IN_LIST offered)
      set(${out} ${candidate} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Sets `out` to the definitions that a binary of Jolt in the configuration `built` was compiled with.
# Its package picks them by the build type of whoever links it, which may be another.
function(keel_definitions_of_jolt_binary out definitions built)
  while(definitions MATCHES "\\$<\\$<CONFIG:([^>]*)>:([^>]*)>")
    set(conditional "${CMAKE_MATCH_0}")
    set(chosen "${CMAKE_MATCH_2}")
    string(TOUPPER ",${CMAKE_MATCH_1}," configurations)
    if(NOT configurations MATCHES ",${built},")
      set(chosen "")
    endif()
    string(REPLACE "${conditional}" "${chosen}" definitions "${definitions}")
  endwhile()

  # Left alone, Jolt would go by our NDEBUG.
  list(REMOVE_ITEM definitions NDEBUG "")
  if(built MATCHES "^(DEBUG|NOCONFIG|NONE)$" AND NOT "JPH_NO_DEBUG" IN_LIST definitions)
    list(APPEND definitions JPH_DEBUG)
  endif()
  set(${out} ${definitions} JPH_NO_DEBUG PARENT_SCOPE)
endfunction()

# Sets `out` to the definitions under which Jolt's headers match its library. Those that choose an
# instruction set are left out, as its flags are: Jolt's inline code gives the same bits without them,
# and with them the linker could hand a game the adapter's AVX copy of a standard template.
function(keel_jolt_definitions out)
  set(jolt ${KEEL_TARGET_Jolt})
  set(instruction_sets "^JPH_USE_(AVX|SSE|LZCNT|TZCNT|F16C|FMADD)")
  get_target_property(configurations ${jolt} IMPORTED_CONFIGURATIONS)
  if(NOT configurations) # The game builds it, in the configuration that it builds Keel in.
    set(${out}
      "$<FILTER:$<TARGET_PROPERTY:${jolt},INTERFACE_COMPILE_DEFINITIONS>,EXCLUDE,${instruction_sets}>"
      PARENT_SCOPE)
    return()
  endif()

  keel_usage_of(definitions ${jolt} INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER definitions EXCLUDE REGEX ${instruction_sets})
  if(NOT CMAKE_CONFIGURATION_TYPES)
    keel_imported_configuration(built ${jolt} "${CMAKE_BUILD_TYPE}")
    keel_definitions_of_jolt_binary(all "${definitions}" ${built})
  endif()
  foreach(own IN LISTS CMAKE_CONFIGURATION_TYPES)
    keel_imported_configuration(built ${jolt} ${own})
    keel_definitions_of_jolt_binary(chosen "${definitions}" ${built})
    list(TRANSFORM chosen REPLACE "(.+)" "$<$<CONFIG:${own}>:\\1>")
    list(APPEND all ${chosen})
  endforeach()
  set(${out} ${all} PARENT_SCOPE)
endfunction()

# Lets one of Keel's own targets include Jolt's headers and link it, and passes on only the library.
function(keel_use_jolt target)
  keel_jolt_definitions(definitions)
  target_compile_definitions(${target} PRIVATE ${definitions})
  keel_include(${target} Jolt)
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:keel_jolt_binary> $<INSTALL_INTERFACE:Jolt::Jolt>)
  if(EMSCRIPTEN) # Here its flags choose the types that its functions take.
    target_compile_options(${target} PRIVATE
      $<TARGET_PROPERTY:${KEEL_TARGET_Jolt},INTERFACE_COMPILE_OPTIONS>)
  endif()
  # Jolt is built without the type information that this check needs.
  keel_compile_options(${target} GNU -fno-sanitize=vptr)
endfunction()
