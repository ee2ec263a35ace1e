// Every source is compiled with -include of this, which only include_directories() finds.
