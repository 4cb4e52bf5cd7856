qemu_plugin_sources = files('plugin.c', 'x86.c')
