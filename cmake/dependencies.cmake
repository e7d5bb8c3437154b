# What the library needs. Those that are linked are in trawlConfig.cmake and package.cmake too.
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(md REQUIRED IMPORTED_TARGET libmd)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# Older versions ask for -std=c++11, which would overrule ours.
set_target_properties(PkgConfig::re2 PROPERTIES INTERFACE_COMPILE_OPTIONS "")

# Duktape's step limit is an option of its build, so it is compiled from the installed source.
find_path(DUKTAPE_SOURCE_DIR duktape.c PATH_SUFFIXES share/duktape ../share/duktape REQUIRED)

# Z3 is opened when it is first needed, so the build takes only its header.
find_path(Z3_INCLUDE_DIR z3.h PATH_SUFFIXES z3 REQUIRED)
