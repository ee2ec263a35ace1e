# The libraries that Assay is built on, each as a target named assay_dep_<name>.
find_path(ASSAY_FMT_INCLUDE fmt/core.h REQUIRED)
find_library(ASSAY_PCRE2_LIBRARY pcre2-8 REQUIRED)
find_library(ASSAY_PUGIXML_LIBRARY pugixml REQUIRED)
foreach(name IN ITEMS fmt json cli11 dtl pcre2 pugixml)
  add_library(assay_dep_${name} INTERFACE)
endforeach()
target_link_libraries(assay_dep_pcre2 INTERFACE ${ASSAY_PCRE2_LIBRARY})
target_link_libraries(assay_dep_pugixml INTERFACE ${ASSAY_PUGIXML_LIBRARY})
