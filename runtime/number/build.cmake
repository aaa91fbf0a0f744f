ktrc_runtime_archives(gmp)
