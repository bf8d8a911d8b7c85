# Makes one program of the ```cpp blocks of Markdown pages:
#
#   cmake -DPAGES="a.md;b.md" -DOUTPUT=manual.cpp -P KeelExtractCode.cmake
#
# A page's blocks are joined in order, so a later one may use the names of an earlier one. They
# become the body of a function, unless they define `int main()`, which must then return a value.
# Each page has a namespace of its own, and its #include lines move to the top of the program.
# Compiler errors point at the page.
cmake_minimum_required(VERSION 3.22)

# C++ is full of semicolons and brackets, so its text never goes through a CMake list.
function(extract_code out page)
  file(REAL_PATH ${page} path)
  file(READ ${path} text)
  set(code "")
  set(passed "")
  while(text MATCHES "\n```cpp\n")
    string(FIND "${text}" "\n```cpp\n" start)
    math(EXPR start "${start} + 8")
    string(SUBSTRING "${text}" 0 ${start} before)
    string(SUBSTRING "${text}" ${start} -1 text)
    string(APPEND passed "${before}")
    string(REGEX REPLACE "[^\n]+" "" breaks "${passed}")
    string(LENGTH "${breaks}\n" line)

    string(FIND "${text}" "\n```" length)
    string(SUBSTRING "${text}" 0 ${length} block)
    string(APPEND code "#line ${line} \"${path}\"\n${block}\n")
  endwhile()
  if(code STREQUAL "")
    message(FATAL_ERROR "${page} has no ```cpp block.")
  endif()
  set(${out} "${code}" PARENT_SCOPE)
endfunction()

set(includes "#include <cstdio>")
set(definitions "")
set(calls "")
foreach(page IN LISTS PAGES)
  extract_code(code ${page})
  string(REGEX MATCHALL "#include <[^>]+>" found "${code}")
  list(APPEND includes ${found})
  string(REGEX REPLACE "#include <[^>]+>" "" code "${code}")
  if(NOT code MATCHES "\nint main\\(\\)")
    set(code "int main() {\n${code}return 0;\n}\n")
  endif()

  cmake_path(GET page STEM stem)
  string(MAKE_C_IDENTIFIER "page_${stem}" name)
  string(APPEND definitions "namespace ${name} {\n${code}}\n")
  string(APPEND calls "  std::puts(\"-- ${page}\");\n  if (${name}::main() != 0) return 1;\n")
endforeach()

list(REMOVE_DUPLICATES includes)
list(JOIN includes "\n" includes)
file(WRITE ${OUTPUT} "${includes}\n${definitions}int main() {\n${calls}}\n")
