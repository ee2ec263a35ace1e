add_library(price price.cpp)
assay_add_unit_tests(shop SOURCES shop_test.cpp LIBRARIES price)
# It writes among the sources, and does not end while the hidden file ".hold" is there. Its COST puts
# it last, however long the others take on a busy machine.
assay_add_program_test(Shop.TakesLong WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}
  COMMAND sh -c "echo more >> written.txt; while test -e .hold; do sleep 0.02; done" PROPERTIES COST 600)
