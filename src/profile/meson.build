core_sources += files(
  'lookup.c',
  'menus.c',
  'needs.c',
  'profile.c',
  'recipe.c',
  'selection.c',
  'xml.c',
)
