# Brings Assay a second time. The test adds the files of ../../new as new/.
cmake_minimum_required(VERSION 3.22)
project(Subproject CXX)

include(../bring_assay.cmake)
add_compile_options(-fexceptions -frtti -fno-fast-math -Wno-float-equal -std=c++20)
add_subdirectory(new)
