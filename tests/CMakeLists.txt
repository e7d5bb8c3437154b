find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising the tests' own code takes longer than it saves, except under ThreadSanitizer.
if(NOT TRAWL_SANITIZE STREQUAL thread)
  add_compile_options(-O0)
endif()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(trawl_test_support STATIC ${sources})
target_link_libraries(trawl_test_support PUBLIC trawl::engine GTest::gmock_main
                                         PRIVATE nlohmann_json::nlohmann_json)
trawl_precompile_headers(trawl_test_support gmock/gmock.h nlohmann/json.hpp)
# Public, because GCC shares a precompiled header only among units with the same definitions.
target_compile_definitions(trawl_test_support PUBLIC
  TRAWL_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TRAWL_PROGRAM="${PROJECT_BINARY_DIR}/trawl")

# One program a folder: tests/engine/store becomes test_engine_store. Files named *_race_test.cpp
# are all that a ThreadSanitizer build takes; they use the engine alone.
if(TRAWL_SANITIZE STREQUAL thread)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_race_test.cpp)
else()
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
endif()
add_custom_target(tests)
foreach(test ${tests})
  cmake_path(GET test PARENT_PATH folder)
  string(REPLACE / _ program test_${folder})
  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE trawl_test_support)
    trawl_share_headers(${program} trawl_test_support)
    if(NOT TRAWL_SANITIZE STREQUAL thread)
      target_link_libraries(${program} PRIVATE trawl::formats)
    endif()
    if(folder MATCHES ^tools)
      add_dependencies(${program} trawl)
    endif()
    add_dependencies(tests ${program})
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
  endif()
  target_sources(${program} PRIVATE ${test})
endforeach()

if(NOT TRAWL_SANITIZE STREQUAL thread)
  add_subdirectory(fuzz)

  add_test(NAME Manual COMMAND pytest-3 -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/manual)
  add_test(NAME QtScxml COMMAND pytest-3 -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/qt_scxml)
  set_tests_properties(Manual QtScxml PROPERTIES
    ENVIRONMENT TRAWL_PROGRAM=$<TARGET_FILE:trawl> TIMEOUT 600)
  if(TRAWL_SANITIZE) # a third of its random charts, as in sanitizers.hpp
    set_property(TEST QtScxml APPEND PROPERTY ENVIRONMENT TRAWL_SEEDS=0:8)
  endif()
endif()
