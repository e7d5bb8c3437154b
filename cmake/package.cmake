# `cpack` in the build folder makes one .deb of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The trawl authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "state-space explorer and model-based test generator")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"trawl explores every reachable state of a Petri net, state machine or statechart,
and turns the graph into tests. The package has the program, example models and
the C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

# dpkg-shlibdeps adds the shared libraries that are linked. Graphviz draws the pictures, Z3 is opened
# when it is needed, and the others are what trawlConfig.cmake looks for.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "graphviz, libz3-4, pkg-config, libtbb-dev, libfmt-dev, libpugixml-dev, \
libxxhash-dev, libmd-dev, libre2-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, python3")
include(CPack)
