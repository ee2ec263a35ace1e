#include "claims.hpp"
std::vector<claims::Claim> claims::unseen_set() { return {}; }
