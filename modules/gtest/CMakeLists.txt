# This module is compiled in each user's build, against their GoogleTest, so its library is made by
# cmake/functions/Adapter.cmake.
if(ASSAY_OWN_TESTS)
  _assay_make_adapter()
endif()
