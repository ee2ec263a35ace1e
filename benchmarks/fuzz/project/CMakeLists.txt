cmake_minimum_required(VERSION 3.22)
project(FuzzingBenchmark CXX)
find_package(Assay REQUIRED)
enable_testing()

set(saved REGRESSION_DIR "${FINDINGS}")
assay_add_property_tests(puzzles SOURCES puzzles_assay.cpp puzzles_numbers.cpp puzzles_text.cpp
                         puzzles_unseen.cpp ${saved})
add_library(parser_property OBJECT parser_assay.cpp)
target_link_libraries(parser_property PRIVATE Assay::assay)
foreach(name IN ITEMS json toml rapidjson stb)
  assay_add_property_tests(${name} SOURCES parser_${name}.cpp LIBRARIES parser_property ${saved})
endforeach()
