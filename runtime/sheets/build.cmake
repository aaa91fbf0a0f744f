ktrc_runtime_archives(minizip z pugixml)
