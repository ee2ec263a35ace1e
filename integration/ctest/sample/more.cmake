# A test writes what else it wants declared here.
