# trawl::trawl, the one target that other projects link.

set(public_headers ${PROJECT_BINARY_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp engine/*.hpp formats/*.hpp)
add_custom_command(OUTPUT ${public_headers}/trawl/trawl.hpp
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DDESTINATION=${public_headers}
          -P ${CMAKE_CURRENT_LIST_DIR}/copy_headers.cmake
  DEPENDS ${headers} ${CMAKE_CURRENT_LIST_DIR}/copy_headers.cmake
  COMMENT "Copying the public headers" VERBATIM)
add_custom_target(trawl_headers DEPENDS ${public_headers}/trawl/trawl.hpp)
file(MAKE_DIRECTORY ${public_headers})

add_library(trawl_library INTERFACE)
add_library(trawl::trawl ALIAS trawl_library)
add_dependencies(trawl_library trawl_headers)
target_compile_features(trawl_library INTERFACE cxx_std_20)
# As system headers, so that they answer to trawl's warnings and not to the user's.
target_include_directories(trawl_library SYSTEM INTERFACE $<BUILD_INTERFACE:${public_headers}>)
target_link_libraries(trawl_library INTERFACE $<LINK_ONLY:trawl_formats>)
