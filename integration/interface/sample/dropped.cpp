#include <assay/trial/trial.hpp>

void drop_the_report() { assay::run({}); }
