// Runs Keel's conformance kit on the toy adapter.
#include <keel/conformance.hpp>

#include "adapter.hpp"

int main(int argc, char** argv) { return keel::conformance::run(argc, argv, {toy::makeAdapter}); }
