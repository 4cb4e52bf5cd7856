manual_sources = files('completions.c', 'main.c', 'pages.c')
