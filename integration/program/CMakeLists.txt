add_executable(puppet puppet/puppet.cpp)
_assay_own_test(puppet)
_assay_integration_tests(program EXECUTABLES puppet)
