# `cpack` makes a .deb and a tarball of what `cmake --install` lays out.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME assay)
set(CPACK_PACKAGE_CONTACT "The Assay authors")
set(CPACK_PACKAGE_FILE_NAME "assay-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION
    "A parallel test runner, property tests, snapshots, fakes and fault injection
for existing GoogleTest suites.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libpcre2-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.22), libgmock-dev (>= 1.10)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libbenchmark-dev, libcpp-httplib-dev")

include(CPack)
