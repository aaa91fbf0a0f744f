ktrc_runtime_archives(crypto z)
