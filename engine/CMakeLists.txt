add_library(trawl_engine STATIC)
trawl_add_sources(trawl_engine)
trawl_precompile_headers(trawl_engine)
add_library(trawl::engine ALIAS trawl_engine)
target_include_directories(trawl_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
# Users of the installed library need none of the libraries that are only headers.
target_link_libraries(trawl_engine
  PUBLIC TBB::tbb fmt::fmt Threads::Threads PkgConfig::xxhash $<BUILD_INTERFACE:Boost::headers>
         $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> ${CMAKE_DL_LIBS})
set_source_files_properties(models/script/duktape_source.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON INCLUDE_DIRECTORIES ${DUKTAPE_SOURCE_DIR})
target_include_directories(trawl_engine SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
