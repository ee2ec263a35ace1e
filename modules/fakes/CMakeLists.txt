# The interfaces and their real twins, for production code: nothing of the test harness is in it.
_assay_module(seams FOLDER seams)

_assay_module(fakes USES trial seams)
_assay_module_tests(fakes)

if(ASSAY_HTTP)
  _assay_module(http FOLDER http USES fakes DEPENDENCIES httplib)
  if(TARGET fakes_tests)
    target_sources(fakes_tests PRIVATE http/tests/scripted_http_test.cpp)
    target_link_libraries(fakes_tests PRIVATE assay_http)
  endif()
endif()
