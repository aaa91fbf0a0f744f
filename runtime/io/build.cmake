ktrc_runtime_archives(z)
