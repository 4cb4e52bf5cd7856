core_sources += files(
  'blame.c',
  'chart/chart.c',
  'chart/costs.c',
  'chart/runs.c',
  'chart/shares.c',
  'estimate_view.c',
  'failures.c',
  'grids.c',
  'headline.c',
  'labels.c',
  'markdown.c',
  'overview.c',
  'page/heat_map.c',
  'page/html.c',
  'page/markup.c',
  'page/views.c',
  'picture/layout.c',
  'picture/picture.c',
  'table.c',
  'terminal.c',
  'text.c',
)

# The page's style and script, as lists of bytes to include.
foreach name : ['page.css', 'page.js']
  core_sources += custom_target(
    name,
    input: 'page' / name,
    output: name + '.h',
    command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
    capture: true,
  )
endforeach
shared_sources += files(
  'picture/drawing.c',
)
