// tinygltf's implementation. Its packages differ in whether they have a library, and in the options
// that it was built with, so Keel compiles its own, with no access to files or images.
#include <fstream>  // which it needs, and includes only if it may open files
#include <nlohmann/json.hpp>

#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
