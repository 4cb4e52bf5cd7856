core_sources += files(
  'analysis.c',
  'baseline.c',
  'blame.c',
  'caveats.c',
  'chart/chart.c',
  'chart/costs.c',
  'chart/estimates.c',
  'chart/runs.c',
  'chart/shares.c',
  'comparison.c',
  'csv.c',
  'estimate.c',
  'estimate_view.c',
  'failures.c',
  'fleet.c',
  'grids.c',
  'headline.c',
  'json.c',
  'labels.c',
  'markdown.c',
  'openbenchmarking.c',
  'overview.c',
  'page/heat_map.c',
  'page/html.c',
  'page/markup.c',
  'page/views.c',
  'picture/layout.c',
  'picture/picture.c',
  'prometheus.c',
  'render.c',
  'selection.c',
  'shares.c',
  'summary.c',
  'table.c',
  'terminal.c',
  'text.c',
)
painter_sources = files('picture/painter.c')

# The page's style and script, as lists of bytes to include.
foreach name : ['page.css', 'page.js']
  core_sources += custom_target(
    input: 'page' / name,
    output: name + '.h',
    command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
    capture: true,
  )
endforeach
