target_sources(keel_tests PRIVATE
  checksum_test.cpp
  difference_test.cpp golden_test.cpp
  restore_test.cpp
  snapshot_bytes_test.cpp
  state_hash_test.cpp)

# To forge a seal.
target_include_directories(keel_tests SYSTEM PRIVATE ${KEEL_XXHASH_INCLUDE_DIR})
