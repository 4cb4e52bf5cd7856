core_sources += files(
  'agent_executor.c',
  'block.c',
  'boots.c',
  'defaults.c',
  'executor.c',
  'experiment.c',
  'live.c',
  'pilot.c',
  'plan.c',
  'proof.c',
  'recorder.c',
  'visit.c',
)
