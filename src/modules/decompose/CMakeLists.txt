keel_add_library(decompose decompose.cpp)
target_include_directories(keel_decompose PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(keel_decompose PUBLIC keel::keel)
keel_link(keel_decompose PRIVATE coacd fmt)
# CoACD reports by throwing.
keel_compile_options(keel_decompose GNU -fexceptions MSVC /EHsc)
# A packaged CoACD may need a newer C++ library than the compiler's, and finds that beside itself.
target_link_options(keel_decompose INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)
