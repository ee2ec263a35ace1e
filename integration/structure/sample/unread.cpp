#include <assay/trial/trial.hpp>

void forget_the_report() { assay::run({}); }
