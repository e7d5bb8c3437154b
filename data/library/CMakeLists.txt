# A project that uses trawl as a library: an installed one, or with -DTRAWL_GIT_URL=... its source.
cmake_minimum_required(VERSION 3.22)
project(buffer LANGUAGES CXX)

if(TRAWL_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(trawl GIT_REPOSITORY ${TRAWL_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(trawl)
else()
  find_package(trawl 0.1 REQUIRED)
endif()

add_executable(buffer buffer.cpp)
target_link_libraries(buffer PRIVATE trawl::trawl)
