# cmake -DSOURCE=... -DDESTINATION=... -P copy_headers.cmake
#
# Copies trawl.hpp and the headers that it needs to DESTINATION/trawl, and puts "trawl/" before
# their includes. So a user's include path gains that one name, and not engine/ and formats/.
cmake_minimum_required(VERSION 3.22)

file(REMOVE_RECURSE ${DESTINATION}/trawl)
set(waiting include/trawl/trawl.hpp)
while(waiting)
  list(POP_FRONT waiting header)
  string(REGEX REPLACE "^include/trawl/" "" copy ${header})
  if(EXISTS ${DESTINATION}/trawl/${copy})
    continue()
  endif()
  file(READ ${SOURCE}/${header} text)
  string(REGEX MATCHALL "#include \"[^\"]+" includes "${text}")
  list(TRANSFORM includes REPLACE "#include \"" "")
  list(APPEND waiting ${includes})
  string(REPLACE "#include \"" "#include \"trawl/" text "${text}")
  file(WRITE ${DESTINATION}/trawl/${copy} "${text}")
endwhile()
