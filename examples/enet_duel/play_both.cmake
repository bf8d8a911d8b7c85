# Runs `enet_duel host | enet_duel join`, and fails unless both end with the same score and hash.
execute_process(COMMAND ${PROGRAM} host COMMAND ${PROGRAM} join
  TIMEOUT 60 RESULTS_VARIABLE results ERROR_VARIABLE said)
string(REGEX MATCHALL "the score is [^\n]+" endings "${said}")
list(LENGTH endings count)
list(REMOVE_DUPLICATES endings)
list(LENGTH endings different)
if(NOT results STREQUAL "0;0" OR NOT count EQUAL 2 OR NOT different EQUAL 1)
  message(FATAL_ERROR "The two ended with ${results}:\n${said}")
endif()
